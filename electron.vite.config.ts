import { execFileSync } from 'node:child_process'
import react from '@vitejs/plugin-react'
import { defineConfig, type UserConfig } from 'electron-vite'
import { type Plugin, Visitor } from 'vite'

// Flat CommonJS bundles: Node starts them fastest, and a sandboxed preload can be nothing else.
const output = { format: 'cjs', entryFileNames: '[name].cjs', chunkFileNames: '[name]-[hash].cjs' } as const

const codeCache: Plugin = {
  name: 'code-cache',
  writeBundle() {
    execFileSync(process.execPath, ['scripts/make-code-cache.mjs'], { stdio: ['ignore', 'ignore', 'inherit'] })
  },
}

/** Only the tests and the docs read the samples of built-in rules, and building them would slow every start. */
const withoutRuleSamples: Plugin = {
  name: 'without-rule-samples',
  transform: {
    filter: { id: /rules[\\/]catalogue[\\/]/ },
    handler(code) {
      const lists: { start: number; end: number }[] = []
      const visitor = new Visitor({
        Property({ key, value }) {
          const isList = key.type === 'Identifier' && ['samples', 'nearMisses'].includes(key.name)
          if (isList && ['ArrayExpression', 'CallExpression'].includes(value.type)) lists.push(value)
        },
      })
      visitor.visit(this.parse(code))
      return lists.reduceRight((text, { start, end }) => `${text.slice(0, start)}[]${text.slice(end)}`, code)
    },
  },
}

// Each file takes time to load, and left alone a diagnosis needs thirty. A group also takes what its modules import.
const groups = [
  { name: 'code-cache', test: /main[\\/]code-cache/ },
  {
    name: 'basics',
    test: /core[\\/]model[\\/]|main[\\/](?:version|or-else|user-folders|typed-paths|sources[\\/]disk|engine[\\/]default-places|capture[\\/](?:record|catalogue|ending)|cli[\\/](?:terminal|heap-growth|piped-input))\.ts/,
  },
  {
    name: 'diagnosis',
    test: /main[\\/](?:engine[\\/]run-set|cli[\\/](?:open-runs|write-report|exit-status|progress-line))\.ts/,
  },
]

const main: UserConfig['main'] = {
  plugins: [withoutRuleSamples, codeCache],
  build: {
    target: 'node20.19',
    rollupOptions: {
      input: { index: 'src/main/index.ts', cli: 'src/main/cli/index.ts', engine: 'src/main/engine/worker-start.ts' },
      external: ['bufferutil', 'utf-8-validate'],
      // One character past ASCII makes V8 keep a whole bundle at two bytes a character, which is slow to load.
      output: {
        ...output,
        codeSplitting: { groups },
        charset: 'ascii',
        comments: { legal: true, annotation: false, jsdoc: false },
      },
    },
  },
}

const preload: UserConfig['preload'] = { build: { rollupOptions: { output } } }
const renderer: UserConfig['renderer'] = { plugins: [react()], build: { minify: true, chunkSizeWarningLimit: 4000 } }

export default defineConfig(({ mode }) => (mode === 'node' ? { main } : { main, preload, renderer }))
