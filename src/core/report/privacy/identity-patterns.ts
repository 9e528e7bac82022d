// Where user names, hosts and addresses stand in logs.

export type IdentityKind = 'user' | 'host' | 'address' | 'email' | 'bucket' | 'folder'

const USER = String.raw`[\p{L}\p{N}_](?:[\p{L}\p{N}_.@-]{0,62}[\p{L}\p{N}_])?`
const HOST = String.raw`[A-Za-z](?:[\w.-]{0,251}[A-Za-z0-9])?`
const OCTET = String.raw`(?:25[0-5]|2[0-4]\d|1?\d?\d)`
const SLASH = String.raw`(?:/|\\{1,4})`
const ASSIGNED = String.raw`(?:["']? {0,20}[:=] ?["']|=(?![a-z_.]{0,40}(?:host|user|name|addr|address|ip)[,)]))`
const FLAG_VALUE = String.raw`(?:=|["']?,? )["']?`
/** As Slurm writes them: `gpu[01-04,07],login2`. */
const HOST_LIST = String.raw`[A-Za-z](?:[\w.-]|\[[\d,-]{1,400}\]|,(?=[A-Za-z](?![\w.-]{0,60}=))){0,2000}`
const LOG_TIME = String.raw`(?:\b[A-Z][a-z]{2} [ \d]\d \d\d:\d\d:\d\d|\dT\d\d:\d\d:\d\d|\d \d\d:\d\d:\d\d(?= [A-Z]{3,4} ))(?:\.\d{1,9})?(?:Z|[+-]\d\d:?\d\d| [A-Z]{3,4})?`
const NOT_A_FILE = String.raw`(?<!\.(?:py[xi]?|cc?|cpp|cuh?|h|hpp|go|rs|java|js|txt|log|out|err|json|ya?ml|sh))`
const NOT_A_DEVICE = String.raw`(?!(?:cuda|cpu|rank|pid|tid|port|line|step|size|node|ipv[46]|tcp|time|errno|code)\d*\b)`
const HEX = String.raw`[\da-fA-F]`
const COLON = '(?::|%3[Aa])'
const ENVIRONMENT = String.raw`[\p{L}\p{N}_][\p{L}\p{N}_.-]{0,100}`
/** Their models are everyone's, and which one failed matters. */
const PUBLISHERS =
  'meta-llama|Qwen|deepseek-ai|mistralai|google[\\w-]*|microsoft|openai[\\w-]*|facebook|nvidia|allenai|EleutherAI|BAAI|HuggingFace\\w+|sentence-transformers|unsloth'
/** NVIDIA's and OpenCV's versions have four parts, as an address has. */
const BEFORE_A_VERSION = String.raw`[=<>~]=|[Vv]ersion:? |(?:[-_]cu1\d|cu(?:DNN|dnn|BLAS|blas)|[Tt]ensor(?:RT|rt)|opencv[\w-]{0,30})(?:-|:? {1,60})`
const NOT_CODE = String.raw`(?![\w([]|\.\w)`

/** Each pattern's first group is the identity. Where two overlap, the one that starts first and is longer wins. */
export const IDENTITY_PATTERNS = (
  [
    [
      'email',
      String.raw`(?<![\w.%+-])([\w.%+-]{1,64}@(?!self\.)(?:[A-Za-z0-9-]{1,63}\.){1,8}(?!(?:data|weights?|bias|grad|values|mT|transpose)\b)[A-Za-z]{2,24})(?![\w(-])`,
    ],
    ['user', String.raw`[A-Za-z]:${SLASH}[Uu]sers${SLASH}(${USER}(?: ${USER}){1,2})(?=${SLASH})`],
    ['user', String.raw`${SLASH}(?:homes?\d{0,2}|[Uu]sers)${SLASH}(?:users/)?(${USER})`],
    ['user', String.raw`(?:^|[\s"'=(])/(?:(?:gpfs|lustre|net|global|cluster)/)?(?:scratch\d?|u)/(${USER})(?=/)`],
    [
      'user',
      String.raw`\b(?:USER|USERNAME|LOGNAME|SLURM_JOB_(?:USER|ACCOUNT)|user_?name)${ASSIGNED}(${USER})${NOT_CODE}`,
    ],
    ['user', String.raw`(?:^|[\s[(])([a-z_][\w.-]{0,31})@${HOST}(?::[~/]| [~\w]+ ?[\]%])`],
    ['user', String.raw`://([\w.-]{1,64})(?::[^\s/@]{1,256})?@`],
    ['user', String.raw`\b(?:torchinductor_|pytest-of-|hsperfdata_|triton_cache_|uid=\d{1,10}\()(${USER})`],
    ['user', String.raw`(?<![^\s"'=:])~(?=\p{L})(${USER})(?=/)`],
    ['user', String.raw`\b(?:USER|LOGNAME): (${USER})${NOT_CODE}`],
    ['user', String.raw`\b(?:models|datasets)--(?!(?:${PUBLISHERS})--)(\w+(?:[.-]\w+){0,8})--`],
    [
      'folder',
      String.raw`(?:(?:conda|forge|mamba)\d?${SLASH}envs|virtualenvs|\.pyenv/versions)${SLASH}(${ENVIRONMENT})`,
    ],
    ['folder', String.raw`envs${SLASH}(${ENVIRONMENT})${SLASH}(?:[Ll]ib|bin|Scripts)\b`],
    [
      'folder',
      String.raw`(?:\b(?:conda|(?:micro)?mamba) (?:activate|(?:run|create|install) (?:-n|--name)) |CONDA_DEFAULT_ENV["']?[:=] ?["']?|["']conda["']: ["'])(${ENVIRONMENT})(?![\w/.-])(?<!\.ya?ml)`,
    ],
    ['folder', String.raw`^\((${ENVIRONMENT})\) \[?[\w.-]{1,32}@\w`],
    ['user', String.raw`(?:logged in as:?|\bwandb\.ai/(?!authorize|site|settings|guides|ref\b)) ?(${USER})`],
    ['user', String.raw`logged in as: ${USER} \((${USER})\)`],
    ['user', String.raw`\b(?:for|as|[Uu]nknown) user:? ["'](${USER})["']`],
    ['user', String.raw`(?:;\s?(?:UID|Uid|User ?I[Dd])=|\bUserId=|["'](?:user|entity)["']: ["'])(${USER})${NOT_CODE}`],
    ['user', String.raw`--(?:username|(?:wandb[_-])?entity|wandb[_-]org)${FLAG_VALUE}(${USER})`],
    ['user', String.raw`(?<![\w-])(?:-u|--user)${FLAG_VALUE}(${USER}):\[masked`],
    ['user', String.raw`\b(?:ssh|scp|rsync|sftp)\b[^\n@]{0,200}[ "'](${USER})@(?![\w.-]{1,200}\.[a-z]{2})`],
    ['host', String.raw`\b(?:ssh|scp|rsync|sftp)\b[^\n@]{0,200}\w@(${HOST})`],
    [
      'host',
      String.raw`${LOG_TIME} (?![A-Z]{4,8} )(${HOST}) (?:[\w./@()-]{1,80}\[\d{1,10}\]|kernel|sudo|systemd|python[\d.]{0,5}|ray|bash|[\w-]{1,80}\.(?:sh|service)): `,
    ],
    ['host', String.raw`(?<![\w)\]])\[(?:::ffff:)?${NOT_A_DEVICE}(${HOST})\]:\d{2,5}\b`],
    ['host', String.raw`(?<!\w)\[${NOT_A_DEVICE}(${HOST})${NOT_A_FILE}:\d{4,7}(?:\]| {0,4}:\d)`],
    ['host', String.raw`\(["']?${NOT_A_DEVICE}(${HOST})["']?, \d{4,5}\)(?<=(?:to|address|of|on|at) \(.{1,300})`],
    [
      'host',
      String.raw`(?:\b(?:to|at|on|address|addr|endpoint|server|dns|ipv4)(?::///|:? |=)|_(?:ADDRESS|address|endpoint)=)["']?${NOT_A_DEVICE}(${HOST})${NOT_A_FILE}:\d{4,5}\b`,
    ],
    [
      'host',
      String.raw`(?<![\w./\\:-])${NOT_A_DEVICE}((?=[a-z]{1,60}[\d-])[a-z][a-z\d.-]{1,200}[a-z\d])${NOT_A_FILE}:\d{4,5}(?![\w:]|\.\d)`,
    ],
    [
      'host',
      String.raw`(?:NODELIST|NODE_LIST|\b[Nn]ode_?[Ll]ist|\bBatchHost)["']?(?: ?[:=] ?|(?<=--nodelist) )["']?(${HOST_LIST})`,
    ],
    ['host', String.raw`\b(?:srun|sbatch|salloc): (?:error: |Nodes? )(${HOST_LIST})(?=: task| (?:are|is) ready)`],
    [
      'host',
      String.raw`--(?:master[_-]addr|host(?:name)?|node-name|node-ip-address|head[_-]node)${FLAG_VALUE}(?![A-Z_]+\b|[a-z]{1,4} )(${HOST})`,
    ],
    [
      'host',
      String.raw`(?:\bresolve host(?:name)?:?|\bFailed to resolve|\bconnect to host|\bserver at|\bLocal host:) {1,40}["']?(?!name\b)(${HOST})`,
    ],
    ['host', String.raw`(?:\bslurmstepd-|\b(?:Server|SERVER|Data Source)=(?:tcp:)?)(${HOST})(?=[:;,])`],
    [
      'host',
      String.raw`(?<![^\s"'(=])(?!file:|s3:|dbfs:|hdfs:|ray:|runs:|models:|unix:|local:)([a-z][\w.-]{1,252}):/(?:export|home|data|mnt|srv|vol)`,
    ],
    ['host', String.raw`(?<![^\s"'(=])//(?=[a-z])(${HOST})/[\w$]`],
    ['host', String.raw`\bLinux (${HOST}) \d+\.\d+\.\d`],
    [
      'host',
      String.raw`(?<![\w.-])([a-z][a-z\d-]{1,60}-(?:head|worker)(?:-[a-z\d]{1,20}){0,3}-(?=[a-z]{0,4}\d|[^aeiou]{5})[b-df-hj-np-tv-z2-9]{5})(?![\w-])`,
    ],
    [
      'host',
      String.raw`(?<![\w\\:.])\\{2,4}(?:\?\\{1,2}UNC\\{1,2})?(?![nrt]\\|x[\da-f]{2}|u[\da-f]{4})(${HOST})\\{1,2}[\w$]`,
    ],
    ['host', String.raw`(?<=\w)@(${HOST})(?::[~/]| [~\w]+ ?[\]%])`],
    ['bucket', String.raw`\b(?:s3a?|gs|gcs)://([a-z0-9][\w.-]{1,220}[a-z0-9])`],
    [
      'host',
      String.raw`\b(?!s3|gs:|gcs:|file:|local:)[a-z][a-z0-9]{1,15}://(?:[^\s/@]{1,512}@)?(${HOST})(?![\w.-]{0,64}@)`,
    ],
    [
      'host',
      String.raw`(?:\b|_)(?:[Hh]ost(?:_?[Nn]ame)?|HOST(?:NAME)?|MASTER_ADDR|NODENAME)${ASSIGNED}(${HOST})${NOT_CODE}`,
    ],
    ['host', String.raw`\b(?:[Hh]ostname|[Nn]ode ?[Nn]ame|host {2,20}|(?<![\w-])Host): (${HOST})`],
    [
      'host',
      String.raw`\b(?:on|[Hh]ost|[Nn]ode) (?!(?:cuda|gpu|cpu|rank|eth|x86_|utf-|py|python|float|int|step|epoch|iter|layer|block|stage|shard|dim|axis|port)\d)([a-z][a-z-]{1,40}\d[a-z\d-]{0,40})(?![\w.:=(-]\w)\b`,
    ],
    ['host', String.raw`(?<![\w.-])(${HOST}):\d+:\d+ \[\d+\] `],
    ['host', String.raw` ON (${HOST}) CANCELLED`],
    ['host', String.raw`\.tfevents\.\d+\.([A-Za-z][\w-]{0,62})`],
    ['host', String.raw`\b(ip(?:-\d{1,3}){4}(?:\.[a-z0-9-]{1,63}){0,4})`],
    [
      'host',
      String.raw`(?<![\w./\\-])((?=[a-z.]{0,200}[\d-])(?:[a-z0-9-]{1,63}\.){1,8}(?:internal|local|lan|corp|svc))${NOT_CODE}`,
    ],
    [
      'host',
      String.raw`(?<![\w./\\-])((?:[a-z0-9-]{1,63}\.){1,8}(?:com|org|edu|gov|ac\.[a-z]{2}|(?:net|io|ai|internal|local)(?=:\d)))${NOT_CODE}`,
    ],
    [
      'address',
      String.raw`(?=\d)(?:(?<![A-Za-z\d.]|${BEFORE_A_VERSION})|(?<=%[\dA-F]{2}|\\n))(${OCTET}(?:\.${OCTET}){3})(?![A-Za-z\d]|\.\d|\.dist|\.post)`,
    ],
    [
      'address',
      String.raw`(?:(?<!\w)|(?<=%5[Bb]))([23fF]${HEX}{3}(?:(?:${COLON}${HEX}{1,4}){7}|(?:${COLON}${HEX}{1,4}){0,6}${COLON}(?:${COLON}${HEX}{1,4}){1,6}))(?!\w)`,
    ],
    ['address', String.raw`(?<![\w:])(${HEX}{2}(?::${HEX}{2}){5})(?![\w:])`],
  ] satisfies [IdentityKind, string][]
).map(([kind, source]) => ({ kind, pattern: new RegExp(source, 'dgmu') }))

/** The same on every machine, or public: they name nobody, and the diagnosis may hang on them. */
const PUBLIC = new RegExp(
  String.raw`^(?:localhost|127\.0\.0\.1|0\.0\.0\.0|255\.[\d.]+|8\.8\.8\.8|2001:4860:4860::8888|None|True|False|null|git@github\.com|(?:[\w-]+\.)*(?:` +
    String.raw`ray\.io|github\.com|githubusercontent\.com|python\.org|pypi\.org|pythonhosted\.org|pytorch\.org|tensorflow\.org|` +
    String.raw`numpy\.org|pydata\.org|scikit-learn\.org|apache\.org|readthedocs\.io|huggingface\.co|hf\.co|wandb\.ai|nvidia\.com|` +
    String.raw`anaconda\.org|farama\.org|stackoverflow\.com|schedmd\.com|kubernetes\.io|vllm\.ai|sglang\.ai|deepspeed\.ai|lightning\.ai|` +
    String.raw`openai\.com|anthropic\.com|arxiv\.org|pydantic\.dev))$`,
)

export function isPublic(name: string): boolean {
  return PUBLIC.test(name)
}

const LONGEST_RANGE = 4096

/** The hosts of a Slurm list such as `gpu[01-03],login2`, or the one host that it is. Long ranges give their start. */
export function hostsOf(list: string): string[] {
  return list.split(/,(?![\d,-]*\])/).flatMap((entry) => {
    const [, stem, ranges, rest = ''] = /^([^[]*)\[([\d,-]+)\]([^[]*)$/.exec(entry) ?? []
    if (!ranges) return entry
    return ranges.split(',').flatMap((range) => {
      const [first = '', last = first] = range.split('-')
      const length = Math.min(Number(last) - Number(first) + 1, LONGEST_RANGE)
      return Array.from(
        { length },
        (_, step) => `${stem}${String(Number(first) + step).padStart(first.length, '0')}${rest}`,
      )
    })
  })
}
