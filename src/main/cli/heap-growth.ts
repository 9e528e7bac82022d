import { IS_BUILDING } from '../code-cache'

/** By then the bundles are loaded: V8 refuses bytecode that was made under other flags. */
const AFTER_MS = 2000

/** V8 lets a heap grow fourfold between collections. That is faster, so it stands for the first seconds. */
export function limitHeapGrowth(percent: number): void {
  if (IS_BUILDING) return
  setTimeout(
    () => process.getBuiltinModule('v8').setFlagsFromString(`--heap-growing-percent=${percent}`),
    AFTER_MS,
  ).unref()
}
