// Node drops some of the descriptors and bytes that it is started with. They are recovered here for the program.
import { constants, fstatSync, lstatSync, readdirSync, readFileSync, readlinkSync, realpathSync } from 'node:fs'
import { orElse } from '../or-else'

const IS_LINUX = process.platform === 'linux'

interface Descriptor {
  number: number
  target: string
  isReadOnly: boolean
}

function descriptorsOf(pid: number): Descriptor[] {
  const folder = `/proc/${pid}/fd`
  return orElse([], () => readdirSync(folder)).flatMap((name) =>
    orElse([], () => {
      const isReadOnly = (lstatSync(`${folder}/${name}`).mode & constants.S_IWUSR) === 0
      return [{ number: Number(name), target: readlinkSync(`${folder}/${name}`), isReadOnly }]
    }),
  )
}

/** Those above 2, which Node would close in a child. Call it before anything is opened. */
export function inheritedDescriptors(): number[] {
  // Without /proc, only a file can be told from Node's own pipes and queues.
  if (!IS_LINUX) {
    const numbers = orElse([], () => readdirSync('/dev/fd')).map(Number)
    return numbers.flatMap((number) => orElse([], () => (number > 2 && fstatSync(number).isFile() ? [number] : [])))
  }
  const all = descriptorsOf(process.pid).filter(({ number }) => number > 2)
  const ofParent = new Set(descriptorsOf(process.ppid).map(({ target }) => target))
  const firstOwn = Math.min(...all.filter(({ target }) => target.startsWith('anon_inode:')).map(({ number }) => number))
  const isOwn = ({ number, target, isReadOnly }: Descriptor): boolean => {
    if (target === '/dev/null') return isReadOnly && number > firstOwn
    // Node holds both ends of its pipes. So does a job of `make`, but then `make` holds them too.
    const hasOtherEnd = all.some((other) => other.target === target && other.isReadOnly !== isReadOnly)
    return target.startsWith('anon_inode:') || (target.startsWith('pipe:') && hasOtherEnd && !ofParent.has(target))
  }
  return all.filter((descriptor) => !isOwn(descriptor)).map(({ number }) => number)
}

/** For `stdio`, from descriptor 3 on. */
export function passedOn(descriptors: number[]): (number | 'ignore')[] {
  const length = Math.max(2, ...descriptors) - 2
  return Array.from({ length }, (_, index) => (descriptors.includes(index + 3) ? index + 3 : 'ignore'))
}

/** In each string, a character stands for one byte. */
export interface StartBytes {
  command: string[]
  environment: string[]
  folder: string
}

/** Node decodes arguments and variables as UTF-8, and loses other bytes. Linux still has them. */
export function startBytes(command: string[], environment: NodeJS.ProcessEnv): StartBytes {
  const entries = (file: string): string[] =>
    orElse([], () => readFileSync(`/proc/self/${file}`, 'latin1').split('\0').slice(0, -1))
  const decoded = (bytes: string): string => Buffer.from(bytes, 'latin1').toString()
  const restored = (text: string, originals: (string | undefined)[]): string =>
    originals.find((bytes) => bytes !== undefined && decoded(bytes) === text) ?? Buffer.from(text).toString('latin1')
  const words = entries('cmdline').slice(-command.length)
  const variables = entries('environ').filter((bytes) => decoded(bytes).includes('\ufffd'))
  return {
    command: command.map((word, index) => restored(word, [words[index]])),
    environment: Object.entries(environment).map(([name, value]) => restored(`${name}=${value}`, variables)),
    folder: realpathSync.native('.', 'latin1'),
  }
}
