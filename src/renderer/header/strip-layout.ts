const WIDEST_CELL = 14
const NARROWEST_CELL = 4

interface StripLayout {
  /** Trials that share a column, when there are more trials than room. */
  perColumn: number
  /** Pixels from one column to the next. */
  step: number
}

export function stripLayout(trials: number, width: number): StripLayout {
  const perColumn = Math.max(1, Math.ceil(trials / Math.max(1, Math.floor(width / NARROWEST_CELL))))
  return { perColumn, step: Math.min(WIDEST_CELL, width / Math.ceil(trials / perColumn)) }
}
