/** What a run shows of how it was started. */
export interface Setup {
  /**
   * The ids of frameworks; Ray's libraries `tune`, `train`, `serve`, `data` and `rllib`; `hydra`, `slurm`,
   * `kubernetes`; `vllm-command` and the like for an engine that was started as a command; and
   * `cluster` when the program joined a Ray that was already running.
   */
  uses: string[]
  /** Values by the name that was typed: a Hydra key without its `+`, or a flag with its dashes. */
  settings: Record<string, string>
  /** The text shows the driver starting or joining Ray, so it is the run's whole console and not an excerpt. */
  showsStart: boolean
}

export const NO_SETUP: Setup = { uses: [], settings: {}, showsStart: false }

export function mergeSetups(setups: Setup[]): Setup {
  return {
    uses: [...new Set(setups.flatMap(({ uses }) => uses))],
    showsStart: setups.some(({ showsStart }) => showsStart),
    settings: Object.fromEntries(setups.flatMap(({ settings }) => Object.entries(settings))),
  }
}
