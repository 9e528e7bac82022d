import { ARCHIVE_LIMITS } from '../../../core/limits'
import { formatCount } from '../../../core/model/counts'

export type ArchiveLimits = typeof ARCHIVE_LIMITS

/** An archive is past a limit. Unlike damage, this ends the whole opening. */
class ArchiveRefusal extends Error {
  constructor(reason: string) {
    super(`${reason}. Unpack it yourself and open the folder`)
  }
}

function inWords(size: number): string {
  const units = ['bytes', 'KiB', 'MiB', 'GiB']
  const power = Math.min(units.length - 1, Math.floor(Math.log2(size) / 10))
  return `${Math.round(size / 1024 ** power)} ${units[power]}`
}

/** Counts what one archive costs, with all that is nested in it. */
export class Budget {
  private entries = 0
  private unpacked = 0
  private scanned = 0
  /** Bytes read so far of the outermost archive. */
  packed = 0

  constructor(private readonly limits: ArchiveLimits = ARCHIVE_LIMITS) {}

  /** Refuses from an archive's own figures, before the work is done. */
  expect({ entries = 0, size = 0 }: { entries?: number; size?: number }): void {
    if (this.entries + entries > this.limits.entries) {
      throw new ArchiveRefusal(`it holds more than the limit of ${formatCount(this.limits.entries)} entries`)
    }
    if (this.unpacked + size > this.limits.unpackedSize) {
      throw new ArchiveRefusal(`it unpacks to more than the limit of ${inWords(this.limits.unpackedSize)}`)
    }
  }

  countEntry(path: string): void {
    if (path.length > this.limits.pathLength) {
      throw new ArchiveRefusal(`a path in it is longer than the limit of ${this.limits.pathLength} characters`)
    }
    this.expect({ entries: 1 })
    this.entries++
  }

  countUnpacked(size: number): void {
    this.expect({ size })
    this.unpacked += size
    if (this.unpacked > this.limits.ratioFreeSize && this.unpacked > this.packed * this.limits.ratio) {
      throw new ArchiveRefusal(`it unpacks to more than the limit of ${this.limits.ratio} times its own size`)
    }
  }

  countScanned(size: number): void {
    this.scanned += size
    if (this.scanned > this.limits.scannedSize) {
      throw new ArchiveRefusal(
        `with its checkpoints it is larger than the limit of ${inWords(this.limits.scannedSize)}`,
      )
    }
  }

  checkNesting(depth: number): void {
    if (depth > this.limits.nesting) {
      throw new ArchiveRefusal(`its archives are nested deeper than the limit of ${this.limits.nesting} levels`)
    }
  }
}
