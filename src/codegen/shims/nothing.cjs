// Stands in for signal-exit: the owner-aware lock needs no clean-up at exit.
module.exports = () => {};
