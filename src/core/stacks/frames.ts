// Whose code a frame of a dump is. py-spy cuts each path down to its package, which hides where it is installed.
import type { CodePaths } from '../model/facts'
import type { CodeLocation, Frame, FrameOwner } from '../model/finding'
import { memoize } from '../model/memoize'
import { ownerOf } from '../traceback/frame-owner'

const anyOf = (list: string): string => list.trim().split(/\s+/).join('|')

const STANDARD_MODULE = anyOf(`threading queue socket ssl selectors subprocess contextlib runpy functools shutil pickle
  os pathlib tempfile copy inspect socketserver zipfile tarfile gzip codecs genericpath posixpath glob sched _weakrefset
  weakref traceback warnings typing random enum pdb bdb cmd`)
const PACKAGE = anyOf(`asyncio concurrent multiprocessing importlib json logging http urllib collections ctypes re
  encodings torch torchvision torchdata triton tensorflow keras jax jaxlib flax numpy scipy pandas pyarrow sklearn xgboost
  lightgbm transformers datasets accelerate peft trl tokenizers safetensors huggingface_hub deepspeed megatron
  transformer_engine flash_attn lightning lightning_fabric pytorch_lightning horovod cupy vllm sglang verl openrlhf
  nemo_rl gym gymnasium requests urllib3 httpx httpcore aiohttp anyio uvloop uvicorn starlette fastapi grpc zmq redis
  psycopg2? sqlalchemy boto3 botocore s3transfer s3fs gcsfs fsspec hdfs\\w* google filelock tqdm wandb mlflow tensorboardX?
  sentry_sdk opentelemetry opencensus prometheus_client psutil hydra click IPython ipykernel tornado traitlets joblib PIL cv2`)
const SHORTENED_LIBRARY = new RegExp(`^(?:(?:${STANDARD_MODULE})\\.py$|(?:${PACKAGE})[\\\\/])`)
const PYTHON_FILE = /\.py[cw]?$|^<.*>$|^In\[/
const MOST_KNOWN = 50_000

/** Thousands of ranks run the same few files. */
const ownerFinders = new WeakMap<CodePaths, (file: string) => FrameOwner>()

function ownerIn(file: string, codePaths: CodePaths): FrameOwner {
  if (!PYTHON_FILE.test(file)) return 'native'
  if (/^ray[\\/]|^default_worker\.py$/.test(file)) return 'ray'
  const isOwn = codePaths.own.some((path) => path.endsWith(`/${file.split('/')[0]}`))
  return !isOwn && SHORTENED_LIBRARY.test(file) ? 'library' : ownerOf(file, codePaths)
}

export function frameAt({ file, line, function: name }: CodeLocation, logLine: number, codePaths: CodePaths): Frame {
  let findOwner = ownerFinders.get(codePaths)
  if (!findOwner) ownerFinders.set(codePaths, (findOwner = memoize(MOST_KNOWN, (path) => ownerIn(path, codePaths))))
  return { file, line, function: name, owner: findOwner(file), logLine }
}
