import { defineConfig } from 'vitest/config';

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
