import { execFileSync } from 'node:child_process'
import react from '@vitejs/plugin-react'
import { defineConfig, type UserConfig } from 'electron-vite'
import type { Plugin } from 'vite'

// Flat CommonJS bundles: Node starts them fastest, and a sandboxed preload can be nothing else.
const output = { format: 'cjs', entryFileNames: '[name].cjs', chunkFileNames: '[name]-[hash].cjs' } as const

const codeCache: Plugin = {
  name: 'code-cache',
  writeBundle() {
    execFileSync(process.execPath, ['scripts/make-code-cache.mjs'], { stdio: ['ignore', 'ignore', 'inherit'] })
  },
}

const main: UserConfig['main'] = {
  plugins: [codeCache],
  build: {
    target: 'node20.19',
    rollupOptions: {
      input: { index: 'src/main/index.ts', cli: 'src/main/cli/index.ts', engine: 'src/main/engine/worker-start.ts' },
      external: ['bufferutil', 'utf-8-validate'],
      // One character past ASCII makes V8 keep a whole bundle at two bytes a character, which is slow to load.
      output: { ...output, charset: 'ascii', comments: { legal: true, annotation: false, jsdoc: false } },
    },
  },
}

const preload: UserConfig['preload'] = { build: { rollupOptions: { output } } }
const renderer: UserConfig['renderer'] = { plugins: [react()], build: { minify: true, chunkSizeWarningLimit: 4000 } }

export default defineConfig(({ mode }) => (mode === 'node' ? { main } : { main, preload, renderer }))
