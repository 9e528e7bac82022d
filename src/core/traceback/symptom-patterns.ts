// Exceptions that are known to stand for another failure. The first pattern that matches counts.
import { anyOf } from '../frameworks/frameworks'
import type { Role } from '../model/finding'

export interface Symptom {
  role: Exclude<Role, 'root' | 'handled'>
  reason: string
  /** `death`: a process or node is gone. `summary`: says only that something failed. */
  kind?: 'death' | 'summary'
  /** It is worth reporting by itself when nothing shows what lies behind it. Otherwise the origin is then lost. */
  informative?: true
}

export interface Pattern extends Symptom {
  type?: RegExp
  message?: RegExp
  /** Matches the function of one of Ray's frames. */
  under?: RegExp
  /** Matches the function of the innermost frame. */
  raisedIn?: RegExp
}

const DEAD_ACTOR = /^(?:RayActorError|ActorDiedError|ActorUnavailableError|WorkerCrashedError|RayWorkerError)$/

export const POINTS_ABOVE =
  /^[\w ]{1,60} (?:failed|died|crashed|exited|is dead)(?: [\w ]{1,30})?\W+(?:Please )?(?:see|check) (?:the )?(?:\w+ ){0,2}(?:error messages?|errors?|logs?|output|traceback|stack trace|cause) \(?above/i
export const CHILD_GONE: Symptom = {
  role: 'consequence',
  kind: 'death',
  reason: 'Says that a child process is gone, not why.',
}

export const PATTERNS: Pattern[] = [
  {
    under: /^(?:from_ray_exception|from_bytes)$/,
    type: /^(?!RaySystemError|RayTaskError)/,
    role: 'mask',
    reason: "Raised while Ray unpickled the worker's exception.",
  },
  {
    message: /^(?:System error: )?Failed to unpickle serialized exception/,
    role: 'mask',
    reason: "Says only that the worker's exception could not be unpickled.",
  },
  {
    under: /^(?:as_instanceof_cause|make_dual_exception_\w+|skip_exceptions|exception_cause)$/,
    role: 'mask',
    reason: 'Raised while Ray copied the real exception in order to pass it on.',
  },
  {
    under: /(?:^|\.)(?:store_task_errors|to_bytes|_pickle_exception)$/,
    type: /^(?!Ray|Actor)/,
    role: 'mask',
    reason: 'Raised while Ray pickled the real exception to send it back.',
  },
  {
    under: /^(?:raise_if_low_memory|get_memory_usage|get_top_n_memory_usage)$/,
    type: /^(?!RayOutOfMemoryError)/,
    role: 'mask',
    reason: 'Raised while Ray listed processes for its low-memory report.',
  },
  {
    message: /^The actor died because of an error raised in its creation task/,
    role: 'wrapper',
    reason: "Carries the error of the actor's constructor.",
  },
  {
    type: DEAD_ACTOR,
    message: /node has died|node was|owner has (?:died|exited)|ray\.kill|low on memory|all references|placement group/,
    role: 'consequence',
    kind: 'death',
    informative: true,
    reason: 'The actor was lost through an event outside it.',
  },
  { type: DEAD_ACTOR, role: 'consequence', kind: 'death', reason: 'Says that the process is gone, not why.' },
  {
    message: /^A worker died or was killed/,
    role: 'consequence',
    kind: 'death',
    reason: 'Says that the process is gone, not why.',
  },
  {
    type: /^(?:OwnerDiedError|ObjectLostError|ObjectReconstructionFailed\w*|NodeDiedError|LocalRayletDiedError|UnreconstructableError|TaskCancelledError)$/,
    role: 'consequence',
    kind: 'death',
    informative: true,
    reason: 'Follows from the loss of a process or node.',
  },
  {
    type: /^RuntimeError$/,
    message:
      /^The (?:actor with name .{1,300}|remote function) failed to (?:be imported|import)|^This function was not imported properly/,
    role: 'wrapper',
    reason: "Ray's stand-in for code that it could not load; it blames dependencies whatever the cause.",
  },
  {
    type: /^(?:RaySystemError|RuntimeEnvSetupError)$/,
    role: 'wrapper',
    informative: true,
    reason: 'Carries an error that Ray met while it prepared or delivered a task.',
  },
  {
    type: /^(?:RayTaskError|RayGetError|RayGetArgumentError|UnserializableException|WorkerGroupError|CrossLanguageError|_TuneNoNextExecutorEventError)$/,
    role: 'wrapper',
    reason: 'Carries the error of another process.',
  },
  {
    type: /^(?:UserCodeException|RayDataUserCodeException|SystemException|StartTraceback\w*|SkipException)$/,
    role: 'wrapper',
    reason: "Ray's marker for passing an error on; it adds nothing.",
  },
  {
    type: /^ControllerError$/,
    message: /^Training failed due to controller error:\s+\w/,
    role: 'wrapper',
    informative: true,
    reason: "Gives the words of an error in Train's controller.",
  },
  {
    type: /^(?:TuneError|TrainingFailedError|ControllerError|RuntimeError|ValueError)$/,
    message:
      /^\(?['"]?(?:Trials? did not complete|Trial raised an exception|Tune run failed|The Ray T(?:une|rain) run failed|Training failed due to|No best trial found|Could not find best trial|A worker health check failed|Error processing event|No trials are completed yet|trial should be a string or a Trial|Deploying application \S+ failed|Deployment \S+ (?:is UNHEALTHY|failed)|Failed to recover from worker crash|Not enough healthy workers remain|A Ray actor died during training)/,
    role: 'consequence',
    kind: 'summary',
    reason: 'A closing summary that names no cause.',
  },
  {
    type: /^(?:TrainingFailedError|WorkerHealthCheckFailedError|DeploymentUnavailableError)$/,
    role: 'consequence',
    kind: 'summary',
    reason: 'A closing summary that names no cause.',
  },
  {
    message: anyOf('summaries'),
    role: 'consequence',
    kind: 'summary',
    reason: 'Says only that a worker or engine is gone. Its own error was printed before.',
  },
  {
    type: /^(?:RuntimeError|Exception|SystemExit|\w*Job\w*Error)$/,
    message:
      /^(?:The )?(?:Ray |Training )?[Jj]ob (?:\S+ )?(?:has )?(?:failed|(?:ended|finished) with status\W+(?:JobStatus\.)?FAILED)(?: with (?:status|exit code)\W+[\w.]+)?\W*$/,
    role: 'consequence',
    kind: 'summary',
    reason: "The submitting program's word that the job failed.",
  },
  {
    type: /^(?:RuntimeError|Exception)$/,
    message:
      /^(?:The )?(?:\w+ )?(?:[Ss]erver|[Ee]ngine)(?: process)? (?:exited|died|terminated)(?: unexpectedly| early)?(?: with (?:exit |return ?)?code -?\d+)?\.?(?: (?:Check|See) [\w ]{0,20}logs?\b.*)?(?:\n|$)/,
    role: 'consequence',
    kind: 'summary',
    reason: "The starting program's word that its server is gone.",
  },
  {
    type: /^(?:RuntimeError|Exception)$/,
    message: POINTS_ABOVE,
    role: 'consequence',
    kind: 'summary',
    reason: 'Points to an error that was printed before.',
  },
  { type: /^EOFError$/, raisedIn: /^_recv(?:_bytes)?$/, ...CHILD_GONE },
  {
    type: /^(?:ChildProcessError|ValueError)$/,
    message: /^worker died$|^Queue <multiprocessing.{1,80}> is closed/m,
    ...CHILD_GONE,
  },
  {
    message: /^The learner thread died/,
    role: 'consequence',
    reason: 'Says that the learner thread is gone; its own error was printed when it died.',
  },
  {
    message: /^Should not have reached here\. The TuneController/,
    role: 'consequence',
    reason: 'Says that the function ended early; Ray swallowed the exception that ended it.',
  },
  {
    message: /^\(?['"]?Wrapped function ran until completion/,
    role: 'consequence',
    informative: true,
    reason: 'Says that the function ended, not whether an error ended it.',
  },
  {
    type: /^IndexError$/,
    raisedIn: /^_?get_spaces(?:_from_remote_worker)?$/,
    role: 'consequence',
    reason: 'No env runner answered, so RLlib indexed an empty list.',
  },
  {
    type: /^(?:RuntimeError|DistBackendError|DistNetworkError)$/,
    message: /Connection (?:closed|reset) by peer|NCCL communicator was aborted|remote process exit/,
    role: 'consequence',
    kind: 'death',
    informative: true,
    reason: 'Another rank went away first.',
  },
  {
    message: /^DataLoader worker \(pid \d+\) is killed by signal: Killed/,
    role: 'consequence',
    kind: 'death',
    informative: true,
    reason: 'Says that a loader process was killed from outside.',
  },
  {
    type: /^SystemExit$/,
    raisedIn: /^sigterm_handler$/,
    role: 'consequence',
    kind: 'death',
    reason: 'The worker was told to stop.',
  },
  {
    message: /^<(?:no detail available|exception str\(\) failed)>|^<unprintable /,
    role: 'mask',
    reason: 'Its message could not be printed.',
  },
  {
    message: /^\[RayletClient\] (?:Raylet connection closed|Connection closed unexpectedly)/,
    role: 'consequence',
    kind: 'death',
    informative: true,
    reason: "The worker's raylet went away.",
  },
  {
    message: /^Caught unexpected exception: /,
    role: 'wrapper',
    informative: true,
    reason: "Tune's words for an error that it did not expect from a trial.",
  },
  {
    type: /^EnvError$/,
    role: 'mask',
    informative: true,
    reason: "RLlib's general advice for an environment that it could not create.",
  },
]
