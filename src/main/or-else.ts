/** For what a process may lack or lose at any moment, such as the entries of `/proc`. */
export function orElse<Result>(fallback: Result, read: () => Result): Result {
  try {
    return read()
  } catch {
    return fallback
  }
}
