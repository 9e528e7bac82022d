import type { Framework } from '../framework'

export default {
  id: 'sglang',
  name: 'SGLang',
  module: 'sglang',
  code: /^(?:srt|lang|backend|cli|test|jit_kernel|multimodal_gen)\/|^(?:launch_server|api|bench_serving|utils|__init__)\.py/,
  prints: /\bsglang\.(?:launch_server|srt)\b|server_args=ServerArgs\(|\bSGLangEngine\b/,
  command: /\blaunch_server\b|\bsglang serve\b|\bhttp_server\.py|server_args=ServerArgs\(|Uvicorn running/,
  settings: {
    model: '--model-path',
    gpuMemoryShare: '--mem-fraction-static',
    contextLength: '--context-length',
    concurrentSequences: '--max-running-requests',
    tensorParallel: '--tp-size',
    eager: '--disable-cuda-graph',
    collectiveTimeout: '--dist-timeout',
    nodes: '--nnodes',
  },
  summaries: /^Server process terminated unexpectedly/,
  phases: {
    waking: /:resume_memory_occupation$/m,
    rollout: /\/sglang\/.*:(?:run_batch|forward_batch_generation|init_memory_pool|init_(?:cuda|device)_graphs)$/m,
  },
  givesUp:
    /(?:Scheduler|TpModelWorkerClient|DetokenizerManager|DataParallelController|TokenizerManager) hit an exception|Initialization failed\. \w+_init_state/,
} satisfies Framework
