// The layers of src/, from the top. docs/architecture.md says what belongs in each.
const LAYERS = [
  ['cli/', 'demo.ts', 'server.ts', 'start.cts', 'index.ts'],
  ['serve.ts', 'app.ts', 'client/'],
  ['routes/'],
  ['service/'],
  ['jobs/', 'config.ts'],
  ['storage/'],
  ['inputs/'],
  ['engine/'],
  ['systems/'],
  ['witness/'],
  ['msm/'],
  ['poly/'],
  ['gpu/'],
  ['formats/'],
  ['bn254/'],
  ['util/'],
];

const anyOf = (names) => `^src/(${names.join('|').replaceAll('.', '\\.')})`;
const rule = (name, from, to) => ({ name, severity: 'error', from, to });

module.exports = {
  forbidden: [
    ...LAYERS.slice(1).map((layer, i) =>
      rule('no-import-up-the-layers', { path: anyOf(layer) }, { path: anyOf(LAYERS.slice(0, i + 1).flat()) }),
    ),
    rule('every-folder-has-a-layer', {}, { path: '^src/', pathNot: anyOf(LAYERS.flat()) }),
    // Types that name each other leave no cycle in the program.
    rule('no-cycle', {}, { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } }),
    rule('no-particular-proof-system', { path: '^src/(engine|service|jobs)/' }, { path: '^src/systems/[^/]+/' }),
    rule('engine-knows-no-format', { path: '^src/engine/' }, { path: '^src/(formats|poly|witness/solver)/' }),
    rule('systems-are-apart', { path: '^src/systems/([^/]+)/' }, { path: '^src/systems/(?!$1/|plonkish/)[^/]+/' }),
    rule('queue-knows-no-proofs', { path: '^src/(jobs|storage)/' }, { path: '^src/(?!jobs/|storage/|util/)' }),
    rule('client-knows-no-server', { path: '^src/client/' }, { path: '^src/(routes|service|jobs|storage)/' }),
    rule('one-file-loads-native-code', { pathNot: '^src/gpu/library' }, { path: 'node_modules/koffi/' }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['types', 'import', 'node', 'default'] },
  },
};
