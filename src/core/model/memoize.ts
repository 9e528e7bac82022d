/** Keeps the results for up to `most` texts, and then starts again. */
export function memoize<Result>(most: number, compute: (text: string) => Result): (text: string) => Result {
  const known = new Map<string, Result>()
  return (text) => {
    let result = known.get(text)
    if (result === undefined) {
      if (known.size >= most) known.clear()
      known.set(text, (result = compute(text)))
    }
    return result
  }
}
