// Reads a pickle as plain data. It knows no opcode that names, builds or calls anything, so nothing in it can run.
import { DUMP_LIMITS } from '../limits'
import { formatCount } from '../model/counts'
import { decodeText } from '../text/decode'

/** Its message follows a file's name. */
export class UnreadableDump extends Error {}

/** GLOBAL, STACK_GLOBAL, INST, OBJ, REDUCE, BUILD, NEWOBJ, NEWOBJ_EX, EXT1, EXT2, EXT4, PERSID and BINPERSID. */
const NAMES_CODE = new Set([0x63, 0x93, 0x69, 0x6f, 0x52, 0x62, 0x81, 0x92, 0x82, 0x83, 0x84, 0x50, 0x51])
const DAMAGED = 'is a pickle that is damaged or cut short'

/** Inherits nothing, so `__proto__` is a key like any other. Objects made from it are faster than those from null. */
const DICTIONARY = Object.freeze(Object.create(null) as object)
const LONGEST_WORD = 64

/** By a hash of their bytes. Every rank's dump has the same few keys, and decoding one costs more than finding it. */
const words = Array.from({ length: 4096 }, () => '')

function textAt(bytes: Uint8Array, start: number, length: number): string {
  if (length > LONGEST_WORD) return decodeText(bytes.subarray(start, start + length), 'utf-8')
  let slot = 0
  for (let at = 0; at < length; at++) slot = (slot * 31 + (bytes[start + at] ?? 0)) % words.length
  const word = words[slot] ?? ''
  let same = 0
  while (same < length && word.charCodeAt(same) === bytes[start + same] && word.charCodeAt(same) < 0x80) same++
  if (same === length && word.length === length) return word
  return (words[slot] = decodeText(bytes.subarray(start, start + length), 'utf-8'))
}

export function isPickle(bytes: Uint8Array): boolean {
  return bytes[0] === 0x80 && (bytes[1] ?? 0) >= 2 && (bytes[1] ?? 0) <= 5
}

/** Dictionaries become objects that inherit nothing, and tuples arrays. The result may refer to itself. */
export function readPickle(bytes: Uint8Array): unknown {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength)
  const [stack, memo, marks]: [unknown[], unknown[], number[]] = [[], [], []]
  let at = 0

  const take = (length: number): number => {
    if (length > bytes.length - at) throw new UnreadableDump(DAMAGED)
    return (at += length) - length
  }
  const byte = (): number => view.getUint8(take(1))
  const uint32 = (): number => view.getUint32(take(4), true)
  const slice = (length: number): Uint8Array => bytes.subarray(take(length), at)
  const text = (length: number): string => textAt(bytes, take(length), length)
  const popFrom = (start: number | undefined): unknown[] => {
    if (start === undefined || start < 0 || start > stack.length) throw new UnreadableDump(DAMAGED)
    return stack.splice(start)
  }
  const pop = (count: number): unknown[] => popFrom(stack.length - count)
  const append = (items: unknown[]): void => {
    const list = stack.at(-1)
    if (!Array.isArray(list)) throw new UnreadableDump(DAMAGED)
    for (const item of items) list.push(item)
  }
  const setItems = (items: unknown[]): void => {
    const target = stack.at(-1)
    if (!target || typeof target !== 'object' || Object.getPrototypeOf(target) !== DICTIONARY)
      throw new UnreadableDump(DAMAGED)
    for (let index = 0; index < items.length; index += 2) {
      const key = items[index]
      if (typeof key === 'string' || typeof key === 'number')
        (target as Record<string, unknown>)[key] = items[index + 1]
    }
  }
  const remember = (index: number): void => {
    // Picklers count up, and a far index would make a huge sparse array.
    if (index > bytes.length) throw new UnreadableDump(DAMAGED)
    memo[index] = stack.at(-1)
  }

  for (let steps = 0; steps < DUMP_LIMITS.pickleSteps; steps++) {
    const opcode = byte()
    // prettier-ignore
    switch (opcode) {
      case 0x80 /* PROTO */: take(1); break
      case 0x95 /* FRAME */: take(8); break
      case 0x2e /* STOP */: return pop(1)[0]
      case 0x4e /* NONE */: stack.push(null); break
      case 0x88 /* NEWTRUE */: stack.push(true); break
      case 0x89 /* NEWFALSE */: stack.push(false); break
      case 0x4b /* BININT1 */: stack.push(byte()); break
      case 0x4d /* BININT2 */: stack.push(view.getUint16(take(2), true)); break
      case 0x4a /* BININT */: stack.push(view.getInt32(take(4), true)); break
      case 0x8a /* LONG1 */: stack.push(signedNumber(slice(byte()))); break
      case 0x47 /* BINFLOAT */: stack.push(view.getFloat64(take(8))); break
      case 0x8c /* SHORT_BINUNICODE */: case 0x43 /* SHORT_BINBYTES */: stack.push(text(byte())); break
      case 0x58 /* BINUNICODE */: case 0x42 /* BINBYTES */: stack.push(text(uint32())); break
      case 0x7d /* EMPTY_DICT */: stack.push(Object.create(DICTIONARY)); break
      case 0x5d /* EMPTY_LIST */: case 0x29 /* EMPTY_TUPLE */: stack.push([]); break
      case 0x85: case 0x86: case 0x87 /* TUPLE1 to TUPLE3 */: stack.push(pop(opcode - 0x84)); break
      case 0x74 /* TUPLE */: stack.push(popFrom(marks.pop())); break
      case 0x61 /* APPEND */: append(pop(1)); break
      case 0x65 /* APPENDS */: append(popFrom(marks.pop())); break
      case 0x73 /* SETITEM */: setItems(pop(2)); break
      case 0x75 /* SETITEMS */: setItems(popFrom(marks.pop())); break
      case 0x71 /* BINPUT */: remember(byte()); break
      case 0x72 /* LONG_BINPUT */: remember(uint32()); break
      case 0x94 /* MEMOIZE */: remember(memo.length); break
      case 0x68 /* BINGET */: stack.push(memo[byte()]); break
      case 0x6a /* LONG_BINGET */: stack.push(memo[uint32()]); break
      case 0x28 /* MARK */:
        if (marks.push(stack.length) > DUMP_LIMITS.pickleDepth)
          throw new UnreadableDump(`is a pickle nested more than ${DUMP_LIMITS.pickleDepth} levels deep`)
        break
      default:
        throw new UnreadableDump(NAMES_CODE.has(opcode) ? 'is a pickle that names a class or function' : DAMAGED)
    }
  }
  throw new UnreadableDump(`is a pickle of more than ${formatCount(DUMP_LIMITS.pickleSteps)} instructions`)
}

/** Little-endian, in two's complement. */
function signedNumber(bytes: Uint8Array): number {
  const sign = (bytes.at(-1) ?? 0) > 127 ? -1 : 0
  return bytes.reduceRight((value, byte) => value * 256 + byte, sign)
}
