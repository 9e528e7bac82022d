import { MCP_LIMITS } from '../../core/limits'

/** Room for the lines that every page ends in. */
const FOOTER_LENGTH = 400

interface Page<Item> {
  items: Item[]
  /** Says how to get the rest. Empty where there is only one page. */
  footer: string[]
}

function chosen<Item>(pages: Item[][], page: number): Page<Item> {
  const count = Math.max(1, pages.length)
  if (page > count) throw new Error(`There is no page ${page}: the last is ${count}.`)
  const rest = page < count ? ` Call again with page=${page + 1} for more.` : ''
  return { items: pages[page - 1] ?? [], footer: count > 1 ? [`Page ${page} of ${count}.${rest}`] : [] }
}

/** Pages count from 1. */
export function pageOf<Item>(items: Item[], perPage: number, page: number): Page<Item> {
  const pages = Array.from({ length: Math.ceil(items.length / perPage) }, (_, at) =>
    items.slice(at * perPage, (at + 1) * perPage),
  )
  return chosen(pages, page)
}

/** As many lines as fit an answer. */
export function pageOfLines(lines: string[], page: number): Page<string> {
  const pages: string[][] = []
  let room = 0
  for (const line of lines) {
    if (line.length >= room) {
      pages.push([])
      room = MCP_LIMITS.answerLength - FOOTER_LENGTH
    }
    pages.at(-1)?.push(line)
    room -= line.length + 1
  }
  return chosen(pages, page)
}
