// The one list of what a line about an error holds. The excerpts of long logs, the rules' signals and the viewer's
// levels all start from it, so a line that none of these words is in is an error to none of them.
// A hint is four or more characters, classes or `{n}` repeats, with no groups: JavaScript and ripgrep read that alike,
// and it can be taken apart.

/** One character of a hint, as itself or as a class, and how often it is repeated. */
export const HINT_CHARACTER = /(\[[^\]]+\]|\\.|[^|])(\{\d\})?/g

const LEVELS = String.raw`ERROR|CRITICAL|FATAL|"error"|"fatal"|"critical"|,[0-9]{3} [EFC] |[EF][0-9]{4} [0-9]{2}:`
const EXCEPTIONS = 'Error|Exception|Interrupt|SystemExit|The actor |worker died|System error|Failed to |Task failed'
const CRASHES = String.raw`Fatal |fatal exception|egmentation|bus error|floating-point exception|\*\*\* SIG|terminate called|uncaught exception|Unhandled exception|core dumped|by signal|Check failed|free\(\): |alloc\(\): |chunk\(\): |consolidate\(\): |double free|corrupted `
const STOPS = 'Stop signal|SIGINT received|been interrupted|CANCELLED AT|Killed|py: error: |vllm: error: '
const MEMORY = 'killed due to|oom[-_]kill|of memory: Kill|Out Of Memory|memory limit|it is full|% full|allocator failed'
const RESOURCES =
  'pthread_create|temporarily unavailable|creation failed|Too many open|can fulfill|be scheduled|cluster only has|infeasible resource|low on resource|ephemeral local|ephemeral storage limit|EmptyDir volume|node had condition'
const CLUSTER =
  'Timed out waiting|socket has timed out|Watchdog caught|have been lost|GCS has been|reconnect to GCS|raylet exited|raylet died|not registered|marked dead|marked as dead|Raylet is terminated'
const OTHERS =
  'sh: [0-9]: |sh: line |: not found|command not found|t open file |: No module named|best trial|FAIL serialization|NVRM: Xid|Could not override|Could not append|Watchdog timeout|activeDeadlineSeconds|failed to start within|socket has timed out|FailedScheduling|ImagePullBackOff|ErrImagePull|liveness probe'

/** Every error line matches, and few others do. */
export const ERROR_HINT = [LEVELS, EXCEPTIONS, CRASHES, STOPS, MEMORY, RESOURCES, CLUSTER, OTHERS].join('|')

/** Also the other lines of a traceback. */
export const TRACE_HINT = `${ERROR_HINT}|Traceback|File "|ray::|above exception|Failure #|recent call first`

/** Also warnings. */
export const SEVERE_HINT = `${TRACE_HINT}|WARN|Warning|"warn|,[0-9]{3} W |W[0-9]{4} [0-9]{2}:`
