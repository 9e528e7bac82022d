import { groupBy } from '../../core/model/group-by'
import type { RunDiagnosis, Unit } from '../../core/model/run'
import type { LocatedFile } from '../readers/run-reader'

/** The same files, each with the id of the unit whose process wrote it, and a rank's number in its label. */
export function withUnits(files: LocatedFile[], { units, nodes }: RunDiagnosis): LocatedFile[] {
  const byPid = groupBy(files, ({ pid }) => pid)
  const withLogs = new Set(nodes.flatMap(({ address, hasLogs }) => (hasLogs ? address : [])))
  const owners = new Map<LocatedFile, Unit>()
  for (const unit of units) {
    const { pid, node } = unit
    const withPid = byPid.get(pid ?? -1) ?? []
    const onNode = withPid.filter((file) => node === null || (file.node ?? node) === node)
    // Nodes on one machine share a logs folder, whose files have the address of only one of them.
    for (const file of onNode.length === 0 && withLogs.has(node ?? '') ? withPid : onNode) owners.set(file, unit)
  }
  return files.map((file) => {
    const unit = owners.get(file)
    if (!unit) return file
    return { ...file, unit: unit.id, label: unit.rank === null ? file.label : `rank ${unit.rank} · ${file.label}` }
  })
}
