/** What several frameworks let the user set, each under its own name. */
export type Purpose =
  | 'model'
  | 'trainData'
  | 'gpuMemoryShare'
  | 'contextLength'
  | 'promptLength'
  | 'responseLength'
  | 'concurrentSequences'
  | 'tensorParallel'
  | 'eager'
  | 'collectiveTimeout'
  | 'trainBatch'
  | 'miniBatch'
  | 'microBatch'
  | 'logProbBatch'
  | 'samplesPerPrompt'
  | 'gpusPerNode'
  | 'nodes'
  | 'tracker'

/** What frameworks each have their own way to do. */
export type Task =
  | 'shrinkUpdate'
  | 'shrinkLogProbs'
  | 'freeGpu'
  | 'shrinkRam'
  | 'limitCpus'
  | 'keepFewerCheckpoints'
  | 'exportCheckpoint'
  | 'dropLongPrompts'
  | 'divideBatches'
  | 'logLocally'
  | 'matchVersions'
  | 'chooseGpus'
  | 'separateRanks'
  | 'sampleLonger'
  | 'skipCompiling'
  | 'skipFlashAttention'
  | 'trustModelCode'
  | 'shapeData'
  | 'chooseReward'
  | 'avoidKernelFault'
  | 'shareCheckpoints'

/** `waking`: the inference engine takes its GPU memory back, and gets the new weights. */
export type Phase = 'waking' | 'update' | 'logProbs' | 'rollout'

/** A framework that runs on Ray, and that people often run from a checkout. */
export interface Framework {
  id: string
  /** As its makers write it. */
  name: string
  /** The name that it is imported by. A part of Ray has neither this nor `code`. */
  module?: string
  /** Matches what follows that name in the paths of its own files. Examples and recipes beside them are the user's. */
  code?: RegExp
  /** People change its checkout to suit their experiments, so a plain bug in it may be theirs. */
  isOftenEdited?: true
  /** What only it prints, beside the paths of its files. */
  prints?: RegExp
  /** Each setting as the user types it: a Hydra key, or a flag. */
  settings?: Partial<Record<Purpose, string>>
  /** The same in newer releases, where they were renamed all at once. */
  newerSettings?: Partial<Record<Purpose, string>>
  /** What shows that it was started as a command. Without that it is called from Python, and its flags are keywords. */
  command?: RegExp
  /** The functions under which a trainer does each part of a step. */
  phases?: Partial<Record<Phase, RegExp>>
  /** The fields that it reads from each row of a data set. */
  dataFields?: string[]
  /** How to do each task, as a next step. */
  steps?: Partial<Record<Task, string>>
  /** A step on how to go on from a checkpoint. */
  resume?: string
  /** Messages that say only that something failed elsewhere. */
  summaries?: RegExp
  /** What it logs above an error that it catches only to report it and stop. */
  givesUp?: RegExp
  /** What it prints once training is done. */
  finishes?: RegExp
}
