import { RUN_LIMITS } from '../../../core/limits'
import { isMapping } from '../../../core/model/parameters'
import type { Config, Json } from '../../../core/model/run'
import { parseJson } from '../../../core/text/json'

const STRING_OR_NON_FINITE = /"[^"\\]*(?:\\.[^"\\]*)*"|(-?Infinity|NaN)/g

/** JSON as Python writes it, with bare `NaN` and `Infinity`; those become strings. */
export function parsePythonJson(text: string): Json | undefined {
  if (!text.includes('NaN') && !text.includes('Infinity')) return parseJson(text)
  return parseJson(text.replace(STRING_OR_NON_FINITE, (match, bare?: string) => (bare ? `"${bare}"` : match)))
}

export function numberOf(value: Json | undefined): number | null {
  return typeof value === 'number' ? value : null
}

export function stringOf(value: Json | undefined): string | null {
  return typeof value === 'string' ? value : null
}

/** Changes a freshly parsed value in place. */
function withoutPickles(value: Json, depth: number): Json {
  if (typeof value !== 'object' || value === null) return value
  if (depth > RUN_LIMITS.configDepth) return '<nested too deeply>'
  if (Array.isArray(value)) return value.map((item) => withoutPickles(item, depth + 1))
  if (value._type === 'CLOUDPICKLE_FALLBACK') return '<pickled>'
  for (const key in value) value[key] = withoutPickles(value[key] ?? null, depth + 1)
  return value
}

export function configOf(value: Json | undefined): Config | null {
  const config = withoutPickles(value ?? null, 0)
  return isMapping(config) ? config : null
}
