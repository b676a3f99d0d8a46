import { defineConfig } from 'vitest/config';

/** The tests of `main` that depend most on how git keeps its refs. */
const GIT_SCENARIOS = [
  'test/git/{formats,commit-hooks}.test.ts',
  'test/store/{git-scenarios,footprint,layouts,purge}.test.ts',
  'test/range-check/{command,ledger}.test.ts',
  'test/intents/{own-changes,merging}.test.ts',
  'test/lessons/watch.test.ts',
  'test/lost-work/commands.test.ts',
  'test/install/work-trees.test.ts',
  'test/platform/person.test.ts',
  'test/recording/branch.test.ts',
  'test/rules/commit.test.ts',
];

export default defineConfig({
  test: {
    // Most tests wait on child processes, so no core is kept back for the runner.
    maxWorkers: '100%',
    projects: [
      {
        test: {
          name: 'main',
          include: ['test/**/*.test.ts'],
          exclude: ['**/*.browser.test.ts', 'test/real-hosts/**'],
          testTimeout: 120_000,
        },
      },
      {
        test: {
          name: 'git',
          include: GIT_SCENARIOS,
          env: { GIT_DEFAULT_REF_FORMAT: 'reftable' },
          globalSetup: 'test/git/require-reftable.ts',
          testTimeout: 120_000,
        },
      },
      {
        test: {
          name: 'hosts',
          include: ['test/real-hosts/**/*.test.ts'],
          exclude: ['**/node_modules/**'],
          testTimeout: 240_000,
          hookTimeout: 900_000,
        },
      },
      { test: { name: 'browser', include: ['test/**/*.browser.test.ts'], testTimeout: 120_000, hookTimeout: 120_000 } },
    ],
  },
});
