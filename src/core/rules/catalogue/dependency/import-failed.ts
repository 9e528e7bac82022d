import { SAME_VERSIONS_STEP } from '../../advice'
import { pythonHint } from '../../near-names'
import { missingModule } from '../../questions'
import type { Rule } from '../../rule'
import { stepFor } from '../../run-settings'
import { fromUser } from '../../sample'
import { code, optional } from '../../wording'

export default {
  id: 'import-failed',
  category: 'dependency',
  title: 'An import failed',
  summary:
    'Any other `ImportError`: a name that this version does not have, a circular import, or a native library that does not load.',
  knows: 'type',
  beats: ['file-missing'],
  matches: (clues) =>
    (clues.is('ImportError') &&
      missingModule(clues) === undefined &&
      !clues.says('pip install', 'must be installed', 'is not installed')) ||
    (clues.is('OSError') &&
      clues.says(
        'undefined symbol',
        'cannot open shared object file',
        'DLL load failed',
        'Error loading … dll',
        'GLIBC',
      )),
  explain(clues) {
    const [name, module] = clues.groups(
      /cannot import name '?(\w+)'?(?: from (?:partially initialized module )?'([\w.]+)')?/,
    )
    if (clues.says('circular import')) {
      return {
        confidence: 'medium',
        category: clues.raisedByUser ? 'user-code' : 'dependency',
        explanation: `${code(module, 'A module')} was asked for ${code(name, 'a name')} while it was itself still being imported.`,
        nextSteps: [
          'Break the cycle by moving one import into the function that needs it, and check that no file of yours is named like a package.',
        ],
      }
    }
    return {
      confidence: 'medium',
      explanation: name
        ? `The installed ${code(module, 'module')} has no ${code(name)}, so the importing code was written for another version of it.${optional` Did you mean ${code(pythonHint(clues))}?`}`
        : `${code(clues.find(/\b([\w+-]{1,60}\.(?:so[.\d]*|dll|dylib))/), 'A module')} could not be loaded where this ran.`,
      nextSteps: [
        clues.says('GLIBC')
          ? 'The package was built for a newer system. Install an older release or build it on this one; for `GLIBCXX`, a newer `libstdc++` is enough.'
          : 'Run `pip check`, and install versions that support each other.',
        name && stepFor(clues, 'matchVersions'),
        !name &&
          'For a native library, check that it is installed and on `LD_LIBRARY_PATH` where Ray was started on that node.',
        SAME_VERSIONS_STEP,
      ],
    }
  },
  samples: [
    fromUser('OSError: libsim.so.2: cannot open shared object file: No such file or directory'),
    fromUser("ImportError: cannot import name 'Mapping' from 'collections'"),
    fromUser('ImportError: libGL.so.1: cannot open shared object file: No such file or directory'),
  ],
  nearMisses: [fromUser("ModuleNotFoundError: No module named 'lab'")],
} satisfies Rule
