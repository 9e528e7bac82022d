import { defineConfig } from 'vitest/config'

/** They start Ray or install the package, and need the machine to themselves. */
const ALONE = ['test/{real-ray,package}/*.test.ts']

/** They go through every recording, fuzz, read gigabytes, start many processes, or replace a module. */
const THOROUGH = [
  'test/{bucket,capture,trust,docs}/*.test.ts',
  'test/runs/{replay,properties}.test.ts',
  'test/traceback/{limits,properties}.test.ts',
  'test/report/{recordings,hostile-text}.test.ts',
  'test/{logs/viewer,hangs/fuzz,compat/fingerprints,rules/classify}.test.ts',
]

export default defineConfig({
  test: {
    setupFiles: ['test/support/isolate.ts'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    projects: [
      {
        extends: true,
        test: {
          name: 'quick',
          include: ['test/**/*.test.ts'],
          exclude: [...ALONE, ...THOROUGH],
          // Loading the rules anew for each file would take longer than the tests.
          isolate: false,
          maxWorkers: '100%',
          sequence: { groupOrder: 1 },
        },
      },
      { extends: true, test: { name: 'thorough', include: THOROUGH, maxWorkers: '100%', sequence: { groupOrder: 2 } } },
      { extends: true, test: { name: 'alone', include: ALONE, maxWorkers: 1, sequence: { groupOrder: 3 } } },
    ],
  },
})
