/** A page that a rule cites. */
export interface Source {
  title: string
  url: string
  /** It is shown only for a run that uses this, by its name in `Setup`. */
  onlyWith?: string
}

export function onlyWith(use: string, source: Source): Source {
  return { ...source, onlyWith: use }
}

/** An issue or pull request, such as `thread('ray-project/ray', 62492)`. GitHub leads from either path to the other. */
export function thread(repository: string, number: number): Source {
  return { title: `${repository}#${number}`, url: `https://github.com/${repository}/issues/${number}` }
}

function page(title: string, path: string): Source {
  return { title, url: `https://docs.ray.io/en/latest/${path}.html` }
}

/** The pages of Ray's documentation that rules link to. */
export const DOCS = {
  actorFaults: page('Actor fault tolerance', 'core/fault-tolerance/actors'),
  closures: page('Closure capture of large objects', 'core/patterns/closure-capture-large-objects'),
  compiledGraphs: page('Troubleshooting compiled graphs', 'core/compiled-graph/troubleshooting'),
  configure: page('Configuring Ray', 'core/configure'),
  dataMemory: page('Avoiding out-of-memory errors in Ray Data', 'data/how-to-avoid-ooms'),
  debugFailures: page('Debugging failures', 'ray-observability/user-guides/debug-apps/debug-failures'),
  debugMemory: page('Debugging memory issues', 'ray-observability/user-guides/debug-apps/debug-memory'),
  dependencies: page('Environment dependencies', 'core/handling-dependencies'),
  gcsFaults: page('GCS fault tolerance in KubeRay', 'cluster/kubernetes/user-guides/kuberay-gcs-ft'),
  kubeRay: page('Troubleshooting KubeRay', 'cluster/kubernetes/troubleshooting/troubleshooting'),
  objectFaults: page('Object fault tolerance', 'core/fault-tolerance/objects'),
  oomPrevention: page('Out-of-memory prevention', 'core/scheduling/ray-oom-prevention'),
  placementGroups: page('Placement groups', 'core/scheduling/placement-group'),
  rayService: page('RayService troubleshooting', 'cluster/kubernetes/troubleshooting/rayservice-troubleshooting'),
  rllibEnvironments: page('RLlib environments', 'rllib/rllib-env'),
  rllibMigration: page("Migrating to RLlib's new API stack", 'rllib/new-api-stack-migration-guide'),
  serialization: page('Serialization in Ray', 'core/objects/serialization'),
  spilling: page('Object spilling', 'core/objects/object-spilling'),
  storage: page('Persistent storage', 'train/user-guides/persistent-storage'),
  tokenAuth: page('Token authentication', 'ray-security/token-auth'),
  tuneData: page('Getting data in and out of Tune', 'tune/tutorials/tune_get_data_in_and_out'),
  tuneFaults: page('Fault tolerance in Tune', 'tune/tutorials/tune-fault-tolerance'),
  tuneResources: page('Parallelism and resources in Tune', 'tune/tutorials/tune-resources'),
  tuneSearchSpaces: page('Search spaces in Tune', 'tune/tutorials/tune-search-spaces'),
}

function file(title: string, repository: string, path: string): Source {
  return { title, url: `https://github.com/${repository}/blob/main/${path}` }
}

/** Pages of other projects that several rules link to. */
export const SOURCES = {
  nemoTips: onlyWith('nemo-rl', file("NeMo-RL's tips", 'NVIDIA-NeMo/RL', 'README.md#tips-and-tricks')),
  openRlhf: onlyWith('openrlhf', file("OpenRLHF's guide", 'OpenRLHF/OpenRLHF', 'README.md')),
  verlData: onlyWith('verl', file("verl's data format", 'verl-project/verl', 'docs/preparation/prepare_data.rst')),
  verlRewards: onlyWith(
    'verl',
    file("verl's reward functions", 'verl-project/verl', 'docs/preparation/reward_function.rst'),
  ),
  verlFaq: onlyWith('verl', file("verl's FAQ", 'verl-project/verl', 'docs/faq/faq.rst')),
  verlPractices: onlyWith('verl', file("verl's best practices", 'verl-project/verl', 'docs/perf/best_practices.rst')),
  verlTuning: onlyWith('verl', file("verl's tuning guide", 'verl-project/verl', 'docs/perf/perf_tuning.rst')),
  vllmCluster: onlyWith(
    'vllm',
    file('Troubleshooting vLLM on a cluster', 'vllm-project/vllm', 'docs/serving/distributed_troubleshooting.md'),
  ),
  vllmTroubles: onlyWith('vllm', file('Troubleshooting vLLM', 'vllm-project/vllm', 'docs/usage/troubleshooting.md')),
}
