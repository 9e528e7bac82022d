import type { Stall } from '../../model/stall'
import { COLLECTIVE_COLUMNS, outlineStall, STALL_HEADINGS } from '../stall-outline'
import { paragraphs, section, type Terminal, wrap } from './terminal'

function tableLines(rows: string[][]): string[] {
  const widths = COLLECTIVE_COLUMNS.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)))
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  )
}

export function stallLines(terminal: Terminal, stall: Stall): string[] {
  const { waits, stacks, collectives } = outlineStall(stall)
  const nested = { ...terminal, width: terminal.width - 2 }
  return paragraphs([
    section(
      terminal,
      STALL_HEADINGS.waits,
      waits.flatMap((wait) => wrap(nested, wait, '- ')),
    ),
    section(terminal, STALL_HEADINGS.stacks, stacks),
    section(
      terminal,
      STALL_HEADINGS.collectives,
      collectives.length > 0 ? tableLines([COLLECTIVE_COLUMNS, ...collectives]) : [],
    ),
  ])
}
