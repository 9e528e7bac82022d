import { DOCS } from '../../docs'
import type { Rule } from '../../rule'
import { fromUser, fromLibrary } from '../../sample'
import { code, optional } from '../../wording'

const INSTALLERS_ERROR = /(?:ERROR|error): (.{1,200})/

export default {
  id: 'runtime-env-failed',
  category: 'dependency',
  title: "The workers' environment could not be installed",
  summary: '`RuntimeEnvSetupError`: pip, uv or conda failed while Ray built the `runtime_env`.',
  knows: 'place',
  links: [DOCS.dependencies],
  matches: (clues) =>
    clues.is('RuntimeEnvSetupError', 'SubprocessCalledProcessError') ||
    clues.says('Failed to set up runtime environment') ||
    clues.through(/runtime_env\/(agent\/|runtime_env_agent\.py|pip\.py|uv\.py|conda\w*\.py|virtualenv_utils\.py)/) ||
    clues.situation.exceptions.some((node) => node.type?.endsWith('RuntimeEnvSetupError')),
  explain(clues) {
    const wanted = clues.chain.find(/No matching distribution found for (\S+)/)
    return {
      confidence: wanted ? 'high' : 'medium',
      explanation: wanted
        ? `pip found no ${code(wanted)} that suits this node, so Ray could not build the \`runtime_env\` and no worker started.`
        : `Ray could not build the \`runtime_env\` on a node, so no worker started.${optional` The installer said ${code(INSTALLERS_ERROR.exec(clues.situation.exceptions.map(({ message }) => message).join('\n'))?.[1])}.`}`,
      nextSteps: [
        wanted &&
          "Check its name and version, that it exists for the cluster's Python and platform, and that the nodes can reach your package index.",
        "Read the installer's whole output in `runtime_env_setup-*.log` and `runtime_env_agent.log`, and try the same install by hand on a node.",
      ],
    }
  },
  samples: [
    fromLibrary(
      'ray.exceptions.RuntimeEnvSetupError: Failed to set up runtime environment.\nERROR: No matching distribution found for labtools==4.2',
      'ray/_private/worker.py:get',
    ),
  ],
  nearMisses: [fromUser("subprocess.CalledProcessError: Command 'make' returned non-zero exit status 2.")],
} satisfies Rule
