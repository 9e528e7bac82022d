import type { Framework } from './framework'
import deepspeed from './known/deepspeed'
import megatron from './known/megatron'
import nemoRl from './known/nemo-rl'
import openrlhf from './known/openrlhf'
import rayLlm from './known/ray-llm'
import sglang from './known/sglang'
import { skyrl, skyrlTrain } from './known/skyrl'
import slime from './known/slime'
import tensorrtLlm from './known/tensorrt-llm'
import verl from './known/verl'
import vllm from './known/vllm'

/** Those that drive others come first, since their names for a setting are the ones that the user types. */
export const FRAMEWORKS: Framework[] = [
  verl,
  nemoRl,
  openrlhf,
  skyrl,
  skyrlTrain,
  slime,
  rayLlm,
  vllm,
  sglang,
  tensorrtLlm,
  megatron,
  deepspeed,
]

/** Matches what any framework prints of one kind. */
export function anyOf(kind: 'summaries' | 'givesUp' | 'finishes'): RegExp {
  return new RegExp(FRAMEWORKS.flatMap((framework) => framework[kind]?.source ?? []).join('|'))
}

const BY_MODULE = new Map(FRAMEWORKS.flatMap((framework) => (framework.module ? [[framework.module, framework]] : [])))
const MODULE_FOLDER = new RegExp(`(?<=^|/)(?:${[...BY_MODULE.keys()].join('|')})(?=/)`, 'g')
const INSTALLED = /-packages\/(?:[^/]+\.egg\/)?([^/]+)/

/** The framework that a file belongs to, whether it is installed or a checkout. */
export function frameworkOf(file: string): Framework | undefined {
  const path = file.replaceAll('\\', '/')
  const installed = INSTALLED.exec(path)?.[1]
  if (installed) return BY_MODULE.get(installed)
  // One framework keeps its adapters for another in a folder of that name, so the outermost counts.
  for (const { 0: module, index } of path.matchAll(MODULE_FOLDER)) {
    const framework = BY_MODULE.get(module)
    if (framework?.code?.test(path.slice(index + module.length + 1))) return framework
  }
  return undefined
}
