import type { Framework } from '../framework'

export default {
  id: 'verl',
  name: 'verl',
  module: 'verl',
  code: /^(?:trainer|workers|utils|single_controller|models|third_party|experimental|tools|interactions|model_merger|checkpoint_engine)\/|^(?:protocol|base_config|__init__)\.py/,
  isOftenEdited: true,
  prints: /\bverl\.(?:trainer|single_controller|workers)\.|\bactor_rollout_ref\b/,
  settings: {
    model: 'actor_rollout_ref.model.path',
    trainData: 'data.train_files',
    gpuMemoryShare: 'actor_rollout_ref.rollout.gpu_memory_utilization',
    contextLength: 'actor_rollout_ref.rollout.max_model_len',
    promptLength: 'data.max_prompt_length',
    responseLength: 'data.max_response_length',
    concurrentSequences: 'actor_rollout_ref.rollout.max_num_seqs',
    tensorParallel: 'actor_rollout_ref.rollout.tensor_model_parallel_size',
    eager: 'actor_rollout_ref.rollout.enforce_eager',
    trainBatch: 'data.train_batch_size',
    miniBatch: 'actor_rollout_ref.actor.ppo_mini_batch_size',
    microBatch: 'actor_rollout_ref.actor.ppo_micro_batch_size_per_gpu',
    logProbBatch: 'actor_rollout_ref.rollout.log_prob_micro_batch_size_per_gpu',
    samplesPerPrompt: 'actor_rollout_ref.rollout.n',
    gpusPerNode: 'trainer.n_gpus_per_node',
    collectiveTimeout: 'actor_rollout_ref.nccl_timeout',
    nodes: 'trainer.nnodes',
    tracker: 'trainer.logger',
  },
  resume:
    'Start it again with `trainer.resume_mode=auto`: verl goes on from the last checkpoint that `trainer.save_freq` saved.',
  summaries: /^failed to get register_center_actor|^Failed to get register_center_actor/,
  phases: {
    waking: /sharding_manager\/\w*(?:vllm|sglang)\.py:__enter__$|:rollout_mode$/m,
    update: /:update_(?:actor|critic|policy)$/m,
    logProbs: /:compute_(?:(?:ref_)?log_prob|values)$/m,
    rollout: /:generate_sequences$/m,
  },
  dataFields: ['data_source', 'prompt', 'reward_model', 'ground_truth', 'extra_info', 'style'],
  steps: {
    sampleLonger:
      'If they are right, raise `data.gen_batch_size`, or set `algorithm.filter_groups.max_num_gen_batches=0` to try without end.',
    shareCheckpoints:
      'Set `trainer.default_local_dir` to an absolute path on storage that all nodes share. To start afresh instead, set `trainer.resume_mode=disable`.',
    separateRanks:
      'verl puts several workers on a GPU by asking for fractions of it. Where a `RayResourcePool` holds only one worker group, give it `max_colocate_count=1`.',
    shapeData:
      'Each row needs `data_source`, `prompt` as a list of chat messages, and `reward_model` with a `ground_truth`. If your columns have other names, set `data.prompt_key` and `data.reward_fn_key`.',
    chooseReward:
      'Give your own with `custom_reward_function.path=FILE` and `custom_reward_function.name=FUNCTION`. It takes `data_source`, `solution_str`, `ground_truth` and `extra_info`.',
    avoidKernelFault:
      'With vLLM 0.6.3 or older, set `VLLM_ATTENTION_BACKEND=XFORMERS` on every node before Ray starts. With a newer vLLM, leave it unset.',
    shrinkUpdate:
      'With `use_dynamic_bsz=True`, it is `actor_rollout_ref.actor.ppo_max_token_len_per_gpu` that must fall. Also set `actor_rollout_ref.model.enable_gradient_checkpointing=True`, and for long sequences raise `actor_rollout_ref.actor.ulysses_sequence_parallel_size`.',
    shrinkLogProbs:
      'The reference model has its own `actor_rollout_ref.ref.log_prob_micro_batch_size_per_gpu`. With `use_dynamic_bsz=True`, lower `log_prob_max_token_len_per_gpu` of both instead.',
    freeGpu:
      'Move the training state off the GPU between steps with `actor_rollout_ref.actor.fsdp_config.param_offload=True` and `optimizer_offload=True` (under `actor.megatron` for Megatron), and keep `actor_rollout_ref.rollout.free_cache_engine=True`.',
    shrinkRam:
      "`param_offload` and `optimizer_offload` move the training state into the node's RAM, and saving a checkpoint adds to it. Turn them off if the GPUs have room, or use more nodes. Also lower `data.dataloader_num_workers`.",
    limitCpus:
      'Set `ray_kwargs.ray_init.num_cpus` (`ray_init.num_cpus` in older verl) to the CPUs that the job really has.',
    keepFewerCheckpoints: 'Keep fewer checkpoints, with `trainer.max_actor_ckpt_to_keep=2`.',
    exportCheckpoint:
      "verl's `global_step_N` folders hold shards. Make a model of one with `python -m verl.model_merger merge --backend fsdp --local_dir global_step_N/actor --target_dir DIR`.",
    dropLongPrompts:
      'Or drop such rows with `data.filter_overlong_prompts=True`, or cut them with `data.truncation=left`.',
    divideBatches:
      'In verl, `train_batch_size` and `ppo_mini_batch_size` count prompts. Each, times `rollout.n`, must be a multiple of the number of data-parallel GPUs, and what one GPU gets of a mini-batch must be a multiple of `ppo_micro_batch_size_per_gpu`.',
    logLocally:
      'Or do without it: `trainer.logger=[console]`. For a proxy that only wandb uses, add `+trainer.wandb_proxy=URL`.',
    matchVersions:
      "Each release of verl supports only some versions of vLLM, SGLang, `transformers` and `tensordict`. Install those in your checkout's `setup.py`, or use the Docker image that it names.",
    skipCompiling: 'Or train without compiled kernels: `actor_rollout_ref.actor.use_torch_compile=False`.',
    skipFlashAttention:
      'Or do without it: `+actor_rollout_ref.model.override_config.attn_implementation=sdpa` with `actor_rollout_ref.model.use_remove_padding=False`.',
    trustModelCode:
      'In verl that is `actor_rollout_ref.model.trust_remote_code=True` and `data.trust_remote_code=True`.',
  },
  finishes: /Final validation metrics/,
} satisfies Framework
