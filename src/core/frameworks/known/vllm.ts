import type { Framework } from '../framework'

export default {
  id: 'vllm',
  name: 'vLLM',
  module: 'vllm',
  code: /^(?:v1|engine|entrypoints|executor|worker|model_executor|distributed|attention|compilation|config|core|platforms|lora|utils|transformers_utils|multimodal|inputs|device_allocator|spec_decode|plugins|ray|vllm_flash_attn)\/|^(?:config|utils|envs|scripts|sampling_params|sequence|_custom_ops|__init__)\.py/,
  prints: /\bvLLM API server|Initializing an? (?:V[01] )?LLM engine|\(EngineCore_\w+ pid=|\bRayWorkerWrapper\b/,
  command: /\bvLLM API server|\bvllm serve\b|\(APIServer pid=|\bapi_server\b|vllm\/entrypoints\/cli\/|\/bin\/vllm\b/,
  settings: {
    model: '--model',
    gpuMemoryShare: '--gpu-memory-utilization',
    contextLength: '--max-model-len',
    concurrentSequences: '--max-num-seqs',
    tensorParallel: '--tensor-parallel-size',
    eager: '--enforce-eager',
  },
  summaries:
    /^Engine (?:core initialization|process) failed|^EngineCore encountered an issue|^Engine loop (?:has died|is not running)|^Background loop (?:has errored already|is stopped|is not running)|^Task finished unexpectedly|^WorkerProc (?:initialization )?failed|^Worker proc \S+ died unexpectedly|^Executor failed/,
  phases: {
    waking: /:wake_up$/m,
    rollout:
      /\/vllm\/.*:(?:execute_model|step|sample_tokens|profile_run|_dummy_\w*run|capture_model|initialize_(?:kv_)?cache|_allocate_kv_cache\w*)$/m,
  },
  steps: {
    shrinkRam:
      "Each of vLLM's workers loads weights through the node's RAM, and older releases reserve `--swap-space` for each GPU. Lower that, and use weights in the safetensors format.",
    skipCompiling: 'To see whether only compiling is at fault, turn on `--enforce-eager` in vLLM.',
    trustModelCode: 'For vLLM that is `--trust-remote-code`.',
  },
  givesUp:
    /Error executing method \S+ This might cause deadlock|Exception in worker VllmWorkerProcess while processing|EngineCore (?:failed to start|encountered a fatal error|hit an exception)|WorkerProc (?:failed to start|hit an exception)|Engine background task failed/,
} satisfies Framework
