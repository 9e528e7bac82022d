import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { tempRoots } from '../engine/default-places'
import { orElse } from '../or-else'

function sessionFolders(): string[] {
  return tempRoots().flatMap((root) =>
    orElse([], () => readdirSync(root))
      .filter((name) => /^session_2.*_\d+$/.test(name))
      .map((name) => join(root, name)),
  )
}

/** A process, and on Linux its descendants: the driver is often started by a shell script. */
function family(pid: number): number[] {
  const children = orElse([], () =>
    readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean),
  )
  return [pid, ...children.map(Number).flatMap(family)]
}

/** Finds the sessions that a program starts without the Python module's help: their names end with the driver's pid. */
export class StartedSessions {
  private readonly earlier = new Set(sessionFolders())
  private readonly pids = new Set<number>()

  startedBy(pid: number): string[] {
    for (const member of family(pid)) this.pids.add(member)
    return sessionFolders().filter(
      (folder) => !this.earlier.has(folder) && this.pids.has(Number(folder.slice(folder.lastIndexOf('_') + 1))),
    )
  }
}
