import { describe, expect, test } from 'vitest'
import { REPORT_LIMITS } from '../../src/core/limits'
import { REPORT_FORMATS } from '../../src/core/model/export'
import { redact } from '../../src/core/report/privacy/redact'
import { renderCause } from '../../src/core/report/render-watch'
import { readSavedReport } from '../../src/core/report/saved-report'
import { KEY_PLACES, SECRET_PLACES } from './private-shapes'
import { cause, diagnosis, exported, rendered, soakedIn, trial } from './samples'

// Put together here, so that no scanner takes this file for a leak.
const random = (length: number) => 'qZ7xK2mWv9RtB4nYc8LpD3sHj6FgA5eU'.repeat(4).slice(0, length)
const letters = (length: number) => random(128).replace(/\d/g, '').slice(0, length)
const hex = (length: number) => '3fa91c07be52d846'.repeat(4).slice(0, length)

const masked = async <Value>(value: Value) => (await redact(value, null)).value
const anonymized = async <Value>(value: Value) => (await redact(value, new Map())).value

describe('secrets', () => {
  test.each([
    ['401 for %', `hf_${letters(34)}`],
    ['cloning with %', `ghp_${random(36)}`],
    ['cloning with %', `github_pat_${random(82)}`],
    ['cloning with %', `glpat-${random(20)}`],
    ['key id % is unknown', `AKIA${random(16).toUpperCase()}`],
    ['workspace % refused', `dapi${hex(32)}`],
    ['posting as %', `xoxb-1234567890-${random(24)}`],
    ['bad key %', `AIza${random(35)}`],
    ['bad key %', `sk-proj-${random(48)}`],
    ['got %', `eyJ${random(20)}.eyJ${random(30)}.${random(20)}`],
    ['aws_secret_access_key=% region=eu', `${random(20)}/${random(19)}`],
    ['WANDB_API_KEY=% python train.py', hex(40)],
    ['wandb.login(key="%")', hex(40)],
    ['wandb login --relogin %', hex(40)],
    ["{'Authorization': '%'}", `Bearer ${random(12)}`],
    ['Authorization: Bearer %', random(12)],
    ['Authorization: Basic %', `${random(14)}==`],
    ['postgresql://mlflow:%@db:5432/runs', 'p@ss!word'],
    ['postgresql://mlflow:%@db:5432/runs', 'a/b+c/d='],
    ['postgresql://mlflow:%@db/runs', '123/abc'],
    ['https://ci:%@git.example/repo', '4/a#b?c'],
    ['DB_PASSWORD=% python train.py', 'a&b)c,d;e'],
    ['│ db_password   % │', 'two words'],
    ['https://ci:%@proxy.example:8080', '12/abc'],
    ['redis://:%@cache:6379', 'letmein'],
    ['https://%@git.example/repo', random(24)],
    ['https://b.example/o?X-Amz-Signature=%&a=1', hex(64)],
    ['AccountName=a;AccountKey=%;', `${random(40)}==`],
    ['ray start --redis-password=% --head', 'letmein'],
    ['ray start --redis-password % --head', 'letmein'],
    ['password: %', 'letmein'],
    ['os.environ["HF_TOKEN"] = "%"', 'two words'],
    ['{\\"api_key\\": \\"%\\"}', 'abc'],
    ['login(password=“%”)', 'abc'],
  ])('masks %s', async (line, secret) => {
    expect(await masked(line.replace('%', secret))).toBe(line.replace('%', '[masked]'))
  })

  test.each([
    'login(token=token, password=args.password)',
    'api_key = os.environ["API_KEY"]',
    'def login(token: str, password: Optional[str] = None):',
    'token = tokens[0]',
    'if token == "end":',
    "eos_token='</s>', pad_token='pad', max_tokens=512, tokenizer='gpt2'",
    "KeyError: 'token'",
    'Invalid token: expected a number',
    'missing bearer token in the request',
    'TypeError: wrong signature: (a, b)',
    'ray.exceptions.ObjectReconstructionFailedError',
    `actor_id=${hex(32)}, worker-${hex(56)}-01000000-42.err`,
    'http://localhost:8265/#/jobs?user=a@b',
    '│ max_tokens      512 │',
    '│ tokenizer      gpt2 │',
    '│ Trial name   status   api_key   lr │',
    '│ ❱ 12 │   token = next(tokens)   │',
    "['serve', '--max-tokens', '512', '--tokenizer', 'org/model-7b', '--use-auth-token', '--lr', '1']",
    'usage: train.py [--hf-token HF_TOKEN] [--password PASSWORD]',
    'the --password option is required',
    "KeyError: 'api_key'",
    `KeyError: '${hex(32)}'`,
    `key ${hex(32)} is not in the store, cache_key=${hex(32)}`,
    "KeyError: \"['token', 'label'] not in index\"",
    "Index(['name', 'password', 'email'])",
    "{'name': 'max_tokens', 'value': '512'}, ('key', 'reward'), prompt_key='prompt'",
    "Missing key(s) in state_dict: keys=['layer1.conv2.weight', 'model.layers.31.self_attn.q_proj.weight']",
    "token=50256, {'token': 'the'}, tokens=['Hello', 'world'], stop_tokens: ['###'], num_tokens=123456789",
    "SyntaxError: Unexpected token: 'indent'",
    'PWD=/srv/project OLDPWD=/srv',
    "credentials='/etc/gcp/key.json', api_key_file=key.txt",
    'HF_TOKEN environment variable is not set',
    'Run `wandb login` first, or wandb login --relogin to force it',
    'if not api_key:\n    raise ValueError',
    'docker run -u 1000:1000 -p 8265:8265 ray:2.54@sha256:abc',
    'python -u train.py',
    'user,password,created_at',
    'token,logprob\nthe,-0.25',
    '    return token,position_1',
    '    api_key,\n    endpoint,',
    'Cannot load credentials: FileNotFoundError',
    'Failed to refresh token: requests.ConnectionError',
    'Invalid credentials: Unauthorized',
    "Missing secrets: ['WANDB_API_KEY', 'HF_TOKEN']",
    '    token = next_tok',
    'api_key = API_KEY_DEFAULT',
    'login(password="", user="ci")',
    'http://registry:5000/package@1.2.3',
  ])('leaves %s', async (line) => expect(await masked(line)).toBe(line))

  test.each(SECRET_PLACES)('masks a plain word in %j, and wherever else it stands', async (shape) => {
    const lines = [...shape.replace('§', 'tr0ub4dor').split('\n'), 'it was tr0ub4dor'].map((text) => ({ text }))
    const result = await masked(lines)
    expect(JSON.stringify(result)).not.toContain('tr0ub4dor')
    expect(await masked(shape.replace('§', 'letmein'))).not.toContain('letmein')
  })

  test.each(KEY_PLACES)('masks a hexadecimal key in %j', async (shape) => {
    expect(await masked(shape.replace('§', hex(40)))).not.toContain(hex(8))
  })

  test('masks the value of a row, and no name in the rows below it', async () => {
    expect(await masked('api_key,tr0ub4dor\nepochs,3')).toBe('api_key,[masked]\nepochs,3')
    expect(await masked('password,p@ss-w0rd!,str')).toBe('password,[masked],str')
  })

  test('masks arguments and pairs that a config holds as data', async () => {
    const config = (secret: (serial: number) => string) => ({
      setup: ['wandb', 'login', secret(1)],
      command: ['prep', '--hf-token', secret(2), '--max-tokens', '512'],
      env: [{ name: 'DB_PASSWORD', value: secret(3) }, { name: 'LANG', value: 'C' }, ['API_TOKEN', secret(4)]],
      api_keys: [secret(5), secret(6)],
    })
    expect(await masked({ config: config((serial) => `made-up-${serial}`) })).toEqual({
      config: config(() => '[masked]'),
    })
  })

  test('masks a secret as a URL spells it, and the end that a table shows of it', async () => {
    const secret = `${random(12)}/${random(30).slice(12)}`
    expect(await masked([`password="${secret}"`, encodeURIComponent(secret), `...${secret.slice(-17)}`])).toEqual([
      'password="[masked]"',
      '[masked]',
      '...[masked]',
    ])
  })

  test('masks a secret in its escaped spelling alone, and finds it again in another', async () => {
    const texts = ['{&quot;password&quot;: &quot;k3y&amp;s3cr3t&quot;}', 'no k3y&s3cr3t', 'no k3y&#38;s3cr3t.']
    expect(await masked(texts)).toEqual(['{&quot;password&quot;: &quot;[masked]&quot;}', 'no [masked]', 'no [masked].'])
  })

  test('masks what only a part outside the export shows to be a secret', async () => {
    const failure = cause({ title: 'It refused letmein' })
    const run = diagnosis({ causes: [failure], trials: [trial(0, {}, failure), trial(1, { password: 'letmein' })] })
    expect(await rendered(run, 'json', { scope: { kind: 'trial', trialId: 't_0' } })).toContain('It refused [masked]')
  })

  test('masks config values by their key, and again wherever they stand', async () => {
    const config = {
      db: { password: 'ray', pin_password: 1234 },
      credentials: { id: 'abc' },
      apiKey: 'k3y/s3cr3t',
      eos_token: 'END',
      lr: 1,
    }
    expect(
      await masked({ config, folder: '/ray/k3y_s3cr3t', message: 'no k3y/s3cr3t', title: 'no k3y/s3cr…' }),
    ).toEqual({
      config: {
        db: { password: '[masked]', pin_password: '[masked]' },
        credentials: { id: '[masked]' },
        apiKey: '[masked]',
        eos_token: 'END',
        lr: 1,
      },
      folder: '/ray/[masked]',
      message: 'no [masked]',
      title: 'no [masked]…',
    })
  })

  test('a line of nothing but assignments holds one secret, not one for each', async () => {
    const { replacements } = await redact('token='.repeat(1000), null)
    expect(replacements).toMatchObject([{ count: 1 }])
  })

  test('masks the start of a secret in a message that was cut', async () => {
    const lead = 'so '.repeat(95)
    expect(await masked([`token=${random(30)}`, lead + random(15)])).toEqual(['token=[masked]', `${lead}[masked]`])
  })

  test('masks a secret of the greatest length in text, and a longer one in a config', async () => {
    const longest = 'k3'.repeat(REPORT_LIMITS.secretLength / 2)
    expect(await masked({ text: `token="${longest}"`, config: { token: longest.repeat(20) } })).toEqual({
      text: 'token="[masked]"',
      config: { token: '[masked]' },
    })
  })

  test('masks a private key that is spread over lines', async () => {
    const [begin, end] = ['BEGIN', 'END'].map((word) => `-----${word} RSA PRIVATE KEY-----`)
    expect(await masked([begin, random(64), `${letters(10)}==`, end, 'ConnectionRefusedError'])).toEqual([
      begin,
      '[masked]',
      '[masked]',
      end,
      'ConnectionRefusedError',
    ])
  })

  test.each(REPORT_FORMATS)('none reaches %s, its file name or the preview', async (format) => {
    const report = await exported(soakedIn(`hf_${letters(34)}`), format)
    expect(JSON.stringify(report)).not.toContain(letters(8))
    expect(report.replacements).toMatchObject([{ kind: 'secret', original: 'hf_q…', replacement: '[masked]' }])
  })

  test('does not change the diagnosis that it is given', async () => {
    const run = soakedIn('password=letmein at /home/alice')
    await rendered(run, 'json', { anonymize: true })
    expect(run).toEqual(soakedIn('password=letmein at /home/alice'))
  })
})

describe('anonymizing', () => {
  test.each([
    [
      '/home/alice/a.py, /scratch/alice/b and alice_exp, no malice',
      '/home/person1/a.py, /scratch/person1/b and person1_exp, no malice',
    ],
    ['C:\\Users\\Jo Ann\\a.py and /Users/bob/b', 'C:\\Users\\person1\\a.py and /Users/person2/b'],
    ['File "/scratch/jdoe3/a.py" in /tmp/ray-jdoe3', 'File "/scratch/person1/a.py" in /tmp/ray-person1'],
    ['/home/müller/a', '/home/person1/a'],
    ['/home/ray/lib/site-packages/ray/tune ray.init() Ray', '/home/person1/lib/site-packages/ray/tune ray.init() Ray'],
    ['/home/user/a: the user code', '/home/person1/a: the user code'],
    ['/home/gym/site-packages/gym/core.py', '/home/person1/site-packages/gym/core.py'],
    ['ip=10.0.0.7, 10.0.0.71:6379, node:10.0.0.7.', 'ip=address-1, address-2:6379, node:address-1.'],
    ['at [2001:db8::8a2e:1]:80', 'at [address-1]:80'],
    ['write to a.b@lab.example.org.', 'write to email1@example.invalid.'],
    ['(ml) carol@tower:~/x$ ls /data/carol', '(ml) person1@host-1:~/x$ ls /data/person1'],
    [
      "HTTPConnectionPool(host='mlflow.corp.net', port=80) mlflow.corp.net",
      "HTTPConnectionPool(host='host-1', port=80) host-1",
    ],
    ['http://gpu7.lab.edu:8265 is gpu7', 'http://host-1:8265 is host-1'],
    ['dgx-a:12:34 [0] NCCL WARN', 'host-1:12:34 [0] NCCL WARN'],
    ['*** JOB 1 ON cn042 CANCELLED', '*** JOB 1 ON host-1 CANCELLED'],
    ['ip-172-31-4-9.ec2.internal', 'host-1'],
    ['s3://acme-runs/Jo Ann/a.csv', 's3://bucket-1/folder-1/a.csv'],
    ['s3://acme-runs/sweep', 's3://bucket-1/sweep'],
    ['/home/lab/alice/project/a.py by Alice', '/home/person1/folder-1/project/a.py by folder-1'],
    [
      '/work/08123/alice/grpo-maze/zeta/b.py /work/08123/alice/grpo-maze/a.py',
      '/work/folder-1/folder-2/grpo-maze/zeta/b.py /work/folder-1/folder-2/grpo-maze/a.py',
    ],
    ['/home/alice/zeta/a.py /home/alice/.local/b', '/home/person1/zeta/a.py /home/person1/.local/b'],
    [
      '/data/alice/envs/zeta/lib/python3.11/site-packages/yarl/a.py',
      '/data/folder-1/envs/folder-2/lib/python3.11/site-packages/yarl/a.py',
    ],
    ['/data/alice/verl/verl/single_controller/a.py', '/data/folder-1/verl/verl/single_controller/a.py'],
    ['/data/alice/zeta/fit_36d7f_00000_0/error.txt', '/data/folder-1/zeta/fit_36d7f_00000_0/error.txt'],
    ['~/clients/zeta/a.csv, $HOME/zeta/b.csv', '~/clients/folder-1/a.csv, $HOME/folder-1/b.csv'],
    ['~/zeta/a.py ~/omega/grpo-maze/b.py', '~/zeta/a.py ~/folder-1/grpo-maze/b.py'],
    ['../alice/zeta/fit_36d7f_00000_0/error.txt', '../folder-1/zeta/fit_36d7f_00000_0/error.txt'],
    ['/data/mark/a.py: a question mark', '/data/folder-1/a.py: a question mark'],
    ['SLURM_NODELIST=cn[08-10],viz1 and then cn09', 'SLURM_NODELIST=host-1 and then host-2'],
    ['ipv6:%5B2001:db8::8a2e:1%5D:80 ipv6:%5Bfd00%3A%3A7%5D', 'ipv6:%5Baddress-1%5D:80 ipv6:%5Baddress-2%5D'],
  ])('replaces in %s', async (line, expected) => expect(await anonymized(line)).toBe(expected))

  test.each([
    'nvidia-cudnn-cu12==9.1.0.70, libcudnn.so.8.9.2.26, version 1.2.3.4',
    'see https://docs.ray.io/en/latest and http://127.0.0.1:8265',
    'threading.local() ray.data.internal self.net train.py:91 x[1::2] ray::Actor',
    'connect(host=host, port=args.port) on cuda:0 on rank0',
    'y = x@self.weights',
    '/data/sweep/fit_36d7f_00000_0_lr=0.1,opt=adamw_2026/error.txt fit_36d7f_00001_1_a=1,opt=adamw/error.txt',
    'y = total/math.log(x) + total/args.lr, eval/perplexity of tiiuae/falcon-7b',
    'asyncio/events.py:80 src/zeta/a.py ../aten/native/a.cu:9 ../sysdeps/unix/raise.c pyarrow/error.pxi',
    './configure ./data/train/a.csv zeta/fit_36d7f_00000_0/error.txt ~/.bashrc ~/ray_results/zeta',
    '/usr/local/cuda-12.1/targets/a.so /usr/local/lib/python3.11/dist-packages/yarl/a.py /usr/local/bin/gunicorn',
    'z = a @ b.T',
    'out = attn@value.data on layer12, user=False',
    'cuDNN 8.9.2.26 and nvidia-cudnn-cu12    9.1.0.70',
    `visit(node=child, user=caller) node=add_1 node=0 node=${hex(56)} owner=worker`,
    '    node=child,',
    '/root/.cache/vllm_1/torch_compile_cache/17abba9bac/rank_0_0/backbone',
    '/opt/conda/envs/py311/lib/a.so /opt/conda/envs/verl/bin/python /root/.pyenv/versions/3.11.4/bin/python',
    '/root/.cache/torch_extensions/py311_cu121/fused_adam/a.so /root/.local/lib/python3.11/site-packages/yarl/a.py',
    '/root/.cache/huggingface/hub/models--meta-llama--Llama-3-8B/snapshots/a/config.json',
    '/usr/lib/x86_64-linux-gnu/libc.so.6 /opt/conda/lib/python3.11/site-packages/yarl/a.py /dev/shm /tmp/ray/session_latest/logs',
    '/workspace/project/train.py /mnt/data/train_v2/part-0.parquet POST /generate/stream',
    'tokens/sec and/or 3/4 [rank0]:12 [core_worker.cc:1234] at raylet.cc:1234 pid:12345 x[idx]:10',
    "b'\\\\x00\\\\x01' Dec 27 10:00:01 INFO main[1]: up",
  ])('leaves %s', async (line) => expect(await anonymized(line)).toBe(line))

  test('keeps nodes apart, and fingerprints and our own words as they are', async () => {
    const nodes = ['10.0.0.1', '10.0.0.2'].map((address, index) => ({
      address,
      id: null,
      hostname: ['head', 'dgx2'][index]!,
      state: 'alive' as const,
      hasLogs: true,
    }))
    const run = diagnosis({
      nodes,
      warnings: ['/home/user/x on dgx2 (10.0.0.2)'],
      trials: [trial(0, { 'node:10.0.0.1': 1, user: 'dora' }, cause())],
    })
    const [reopened] = readSavedReport(await rendered(run, 'json', { anonymize: true }))
    expect(reopened?.causes).toEqual(run.causes)
    expect(reopened?.nodes).toMatchObject([
      { address: 'address-1', hostname: 'host-1' },
      { address: 'address-2', hostname: 'host-2' },
    ])
    expect(reopened?.warnings).toEqual(['/home/person2/x on host-2 (address-2)'])
    expect(reopened?.trials[0]?.config).toEqual({ 'node:address-1': 1, user: 'person1' })
  })

  test('replaces the user, home and host of whoever makes the report', async () => {
    const account = { users: ['zorvik'], home: '/export/quill', host: 'tower.lan' }
    const { value } = await redact('zorvik-sweep of quill on tower, /export/quill/zeta/a.py', new Map(), { account })
    expect(value).toBe('person1-sweep of person2 on host-1, /export/person2/zeta/a.py')
  })

  test('replaces the user’s own words, also without anonymizing', async () => {
    const run = diagnosis({ warnings: ['AcmeTrainer of ACME in acme_v2, Blue Sky (C++), not pacmen'] })
    const { runs } = JSON.parse(await rendered(run, 'json', { words: ['acme', ' blue sky', 'c++', ''] }))
    expect(runs[0].warnings).toEqual(['word-1Trainer of word-1 in word-1_v2, word-2 (word-3), not pacmen'])
  })

  test('lists what is left that looks like a key, a host or a folder', async () => {
    const run = diagnosis({ warnings: [`${random(24)} from tower12 in src/zeta/a.py at 10.0.0.1 as float16`] })
    expect((await exported(run, 'json', { anonymize: true, listsLeftovers: true })).leftovers).toEqual([
      { kind: 'key', text: random(24) },
      { kind: 'host', text: 'tower12' },
      { kind: 'path', text: 'zeta' },
    ])
  })

  test('a watch gives a node one stand-in from cause to cause', async () => {
    const titleOf = async (title: string) =>
      JSON.parse(await renderCause(cause({ title }), { format: 'json', anonymize: true })).title
    expect(await titleOf('10.0.0.1')).toBe('address-1')
    expect(await titleOf('10.0.0.2 10.0.0.1')).toBe('address-2 address-1')
  })
})
