import { IS_BUILDING } from '../code-cache'

/** Only once the bundles are loaded: V8 refuses bytecode that was made under other flags. */
function setFlag(flag: string): void {
  if (!IS_BUILDING) process.getBuiltinModule('v8').setFlagsFromString(flag)
}

/** V8 would compile each of some hundred patterns twice, first for an interpreter. */
export function compilePatternsOnce(): void {
  setFlag('--no-regexp-tier-up')
}

/** V8 lets a heap grow fourfold between collections. That is faster, so it stands for the first seconds. */
export function limitHeapGrowth(percent: number): void {
  setTimeout(() => setFlag(`--heap-growing-percent=${percent}`), 2000).unref()
}
