// Stands in for retry: proper-lockfile's synchronous calls allow no retries, so an operation is one attempt.
exports.operation = () => {
  let failure;
  return {
    attempt: (run) => run(1),
    retry(error) {
      failure = error;
      return false;
    },
    mainError: () => failure,
  };
};
