// The commands and their help. Each loads its code only when it runs, so that most never load the native library.
import { Command, InvalidArgumentError, Option } from 'commander';
import { MAX_LOG_N, MIN_LOG_N } from '../formats/plka/limits.js';
import { version } from '../util/version.js';
import { run, USAGE_STATUS, type Action } from './run.js';
import { withFlags, type SettingFlags } from './settings.js';

const CIRCUIT = "a .plka circuit or assembly, or circom's .r1cs; with --url, also the id of a stored circuit";
const WITNESS = "a .plka witness, or circom's .wtns or JSON; an assembly needs none";
const KEY = 'a verification key: binary, JSON or bincode';

const integer =
  (least: number, most: number) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  };

const output = (fallback?: string): Option =>
  new Option(
    '-o, --output <file>',
    `where to write, or - for standard output${fallback ? ` (default: ${fallback})` : ''}`,
  );
const format = (...choices: string[]): Option =>
  new Option('--format <format>', 'the form to write').choices(choices).default(choices[0]);
const srs = (): Option => new Option('--srs <file>', 'a .key or .ptau file (default: PLONKD_SRS, or the insecure dev)');
const backend = (): Option =>
  new Option('--backend <name>', 'what computes (default: PLONKD_BACKEND, or auto)').choices(['auto', 'cuda', 'cpu']);
const logN = (description: string): Option =>
  new Option('--log-n <k>', description).argParser(integer(MIN_LOG_N, MAX_LOG_N));

const program = new Command('plonkd')
  .description(
    "Proves circuits of ZKsync's PLONK, here or on a server. Proofs are not zero-knowledge.\n" +
      "A file's kind is told from its bytes, and any but an SRS may be compressed with gzip.",
  )
  .version(version)
  .showHelpAfterError('Add --help for the usage.')
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : USAGE_STATUS))
  .hook('preAction', (_, command) => {
    // An unset shell variable must not quietly stand for a default, least of all for the development SRS.
    const empty = command.options.find((option) => command.getOptionValue(option.attributeName()) === '');
    if (empty) command.error(`error: option '${empty.flags}' is empty`);
  })
  .addHelpText('after', '\nThe exit status is 0 on success, 1 on failure and 2 for a wrong command line.');

function define(parent: Command, name: string, summary: string, examples: readonly string[]): Command {
  const text = examples.map((example) => `  ${example}`).join('\n');
  return parent.command(name).description(summary).addHelpText('after', `\nExamples:\n${text}`);
}

function perform<Flags>(command: Command, load: () => Promise<Action<Flags>>): void {
  command
    .option('--json', 'print the result or the error as one JSON object')
    .action(() => run(load, command.args, command.opts() as Flags & { json?: boolean }));
}

/** The options of the commands that work here or on a server. */
const anywhere = (command: Command): Command =>
  command
    .addOption(backend())
    .option('--url <url>', 'use this server, with the key in PLONKD_API_KEY (default: PLONKD_URL, or no server)')
    .option('--job', "go through the server's queue; Ctrl-C cancels the job")
    .option('--priority <n>', 'of the job, from 1 (first) to 10', integer(1, 10));

define(program, 'serve', 'run the HTTP API; PLONKD_* variables hold its other settings', [
  'plonkd serve',
  'PLONKD_API_KEYS=$KEY plonkd serve --host 0.0.0.0 --srs setup.key',
])
  .option('--host <address>', 'where to listen (default: PLONKD_HOST, or 127.0.0.1)')
  .option('--port <n>', '0 picks a free one (default: PLONKD_PORT, PORT, or 8080)')
  .option('--data-dir <folder>', 'for circuits and jobs (default: PLONKD_DATA_DIR, or .plonkd)')
  .addOption(srs())
  .addOption(backend())
  .action(async (flags: SettingFlags) => {
    const { serve } = await import('../serve.js');
    process.exit(await serve(withFlags(process.env, flags)));
  });

perform(
  anywhere(
    define(program, 'prove', 'prove a witness of a circuit', [
      'plonkd prove circuit.plka witness.plka --srs setup.key --vk vk.bin',
      'plonkd prove circuit.r1cs witness.wtns --format calldata --url http://127.0.0.1:8080 --job',
    ])
      .argument('<circuit>', CIRCUIT)
      .argument('[witness]', WITNESS)
      .addOption(output('proof.bin, proof.json or calldata.json'))
      .addOption(format('binary', 'json', 'calldata'))
      .option('--vk <file>', 'also write the verification key; in JSON with --format json')
      .addOption(srs()),
  ),
  async () => (await import('./proving.js')).prove,
);

perform(
  anywhere(
    define(program, 'setup', "make a circuit's verification key; a server also stores the circuit", [
      'plonkd setup circuit.plka --srs setup.key',
      'plonkd setup circuit.plka --url http://127.0.0.1:8080 --json | jq -r .id',
    ])
      .argument('<circuit>', CIRCUIT)
      .addOption(output('vk.bin or vk.json'))
      .addOption(format('binary', 'json'))
      .addOption(srs()),
  ),
  async () => (await import('./proving.js')).setup,
);

perform(
  anywhere(
    define(program, 'check', 'list the rows that a witness fails, without proving', [
      'plonkd check circuit.plka witness.plka',
    ])
      .argument('<circuit>', CIRCUIT)
      .argument('[witness]', WITNESS),
  ),
  async () => (await import('./proving.js')).check,
);

perform(
  define(program, 'verify', 'verify a proof under a key', ['plonkd verify vk.bin proof.bin'])
    .argument('<vk>', KEY)
    .argument('<proof>', 'a proof: binary, JSON, bincode or an L1 batch proof file'),
  async () => (await import('./verifying.js')).verify,
);

perform(
  define(program, 'verifier', 'write a Solidity verifier for a key', ['plonkd verifier vk.bin -o Verifier.sol'])
    .argument('<vk>', KEY)
    .addOption(output('Verifier.sol')),
  async () => (await import('./verifying.js')).verifier,
);

perform(
  define(program, 'inspect', 'say what a file is; for a circuit, its rows, gates, tables and memory need', [
    'plonkd inspect circuit.plka',
    'plonkd inspect proof.bin --json | jq .inputs',
  ]).argument('<file>', 'a circuit, witness, assembly, key, proof or SRS'),
  async () => (await import('./inspect.js')).inspect,
);

perform(
  define(program, 'convert', 'rewrite a key or a proof; join or split .plka files; make them from circom files', [
    'plonkd convert proof.bin --to calldata -o calldata.json',
    'plonkd convert assembly.plka --to witness -o witness.plka',
    'plonkd convert circuit.r1cs witness.wtns --to assembly -o assembly.plka',
  ])
    .argument('<file>', 'a key, a proof, a circuit or an assembly')
    .argument('[witness]', WITNESS)
    .addOption(
      new Option('--to <form>', 'the first three are for keys and proofs, and the rest are .plka files')
        .choices(['binary', 'json', 'calldata', 'circuit', 'witness', 'assembly'])
        .makeOptionMandatory(),
    )
    .addOption(output().makeOptionMandatory()),
  async () => (await import('./convert.js')).convert,
);

const srsCommands = program.command('srs').description('check or trim an SRS file');

perform(
  define(srsCommands, 'check', 'check that the points are on the curve and are consecutive powers', [
    'plonkd srs check setup.key',
  ])
    .argument('<file>', 'a .key or .ptau file')
    .addOption(logN('check only the first 2^k points (default: all that a circuit can use)'))
    .addOption(backend()),
  async () => (await import('./srs.js')).check,
);

perform(
  define(srsCommands, 'trim', "write an SRS's first points as a .key file, which gives the same keys and proofs", [
    'plonkd srs trim ceremony.ptau --log-n 20 -o setup-20.key',
  ])
    .argument('<file>', 'a .key or .ptau file')
    .addOption(logN('keep 2^k points').makeOptionMandatory())
    .requiredOption('-o, --output <file>', 'where to write'),
  async () => (await import('./srs.js')).trim,
);

perform(
  define(program, 'doctor', 'check the settings, compilers, driver and cards, and prove a small circuit', [
    'plonkd doctor',
    'plonkd doctor --backend cuda --srs setup.key',
  ])
    .addOption(srs())
    .addOption(backend()),
  async () => (await import('./doctor.js')).doctor,
);

await program.parseAsync();
