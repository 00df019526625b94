// The commands and their help. A command loads its code only when it runs, so most never load the native library.
import { Command, Option } from 'commander';
import { version } from '../util/version.js';
import * as shared from './options.js';
import { run, USAGE_STATUS, type Action, type CommonFlags } from './run.js';
import { withFlags, type SettingFlags } from './settings.js';

const CIRCUIT =
  "a .plka circuit or assembly, circom's .r1cs, or a Groth16 .zkey; with --url, also the id of a stored circuit";
const WITNESS =
  "a .plka witness, whole or partial, circom's .wtns or JSON, or input.json with --wasm or a stored one; none for an assembly";
const SRS = "a .key or .ptau file, or ZKsync's setup_compact.key";
const KEY = 'a verification key: binary, JSON or bincode; or a Groth16 .zkey';

const program = new Command('plonkd')
  .description(
    "Proves circuits of ZKsync's PLONK and FFLONK, and circom's Groth16, here or on a server.\n" +
      "Proofs are zero-knowledge unless --no-zk. A file's kind is told from its bytes, and any but an SRS may be\ncompressed with gzip.",
  )
  .version(version)
  .showHelpAfterError('Add --help for the usage.')
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : USAGE_STATUS))
  .hook('preAction', (_, command) => {
    // An unset shell variable must not quietly stand for a default.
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
    .action(() => run(load, command.args, command.opts() as Flags & CommonFlags));
}

define(program, 'serve', 'run the HTTP API; PLONKD_* variables hold its other settings', [
  'plonkd serve',
  'PLONKD_API_KEYS=$KEY plonkd serve --host 0.0.0.0',
])
  .option('--host <address>', 'where to listen (default: PLONKD_HOST, or 127.0.0.1)')
  .option('--port <n>', '0 picks a free one (default: PLONKD_PORT, PORT, or 8080)')
  .option('--data-dir <folder>', 'for circuits and jobs (default: PLONKD_DATA_DIR, or .plonkd)')
  .addOption(shared.srs())
  .addOption(shared.backend())
  .action(async (flags: SettingFlags) => {
    const { serve } = await import('#serve');
    process.exit(await serve(withFlags(process.env, flags)));
  });

perform(
  shared.onDevice(
    define(program, 'prove', 'prove a witness of a circuit', [
      'plonkd prove circuit.plka witness.plka --vk vk.bin',
      'plonkd prove circuit.zkey witness.wtns proof.json public.json',
      'plonkd prove circuit.r1cs input.json --wasm circuit.wasm --public public.json',
      'plonkd prove circuit.r1cs witness.wtns --format calldata --url http://127.0.0.1:8080 --job',
    ])
      .argument('<circuit>', CIRCUIT)
      .argument('[witness]', WITNESS)
      .argument('[proof.json]', 'write the proof here, as snarkjs and rapidsnark do')
      .argument('[public.json]', 'and its public signals here (default: public.json)')
      .addOption(shared.output('proof.bin, proof.json or calldata.json'))
      .addOption(shared.format('binary', 'json', 'calldata'))
      .option('--vk <file>', 'also write the verification key; in JSON with --format json')
      .option('--public <file>', "also write the public signals, as snarkjs's public.json")
      .option('--zk', 'blind the proof, so that it hides the witness (default: unless PLONKD_ZK=request)')
      .option('--no-zk', "make a plain proof, which has the reference prover's bytes and can reveal the witness")
      .addOption(shared.keyHash())
      .addOption(shared.rekey())
      .addOption(shared.force())
      .addOption(shared.wasm())
      .addOption(shared.r1cs())
      .addOption(shared.sym())
      .addOption(shared.srs()),
  ),
  async () => (await import('./commands/proving.js')).prove,
);

perform(
  shared.onDevice(
    define(program, 'setup', "make a circuit's verification key; a server also stores the circuit", [
      'plonkd setup circuit.plka',
      'plonkd setup circuit.plka --srs dev -o trial-vk.bin',
      'plonkd setup circuit.plka --url http://127.0.0.1:8080 --json | jq -r .id',
    ])
      .argument('<circuit>', CIRCUIT)
      .addOption(shared.wasm())
      .addOption(shared.output('vk.bin, vk.json, or for a .zkey verification_key.json'))
      .addOption(shared.format('binary', 'json'))
      .addOption(shared.keyHash())
      .addOption(shared.rekey())
      .addOption(shared.force())
      .addOption(shared.srs()),
  ),
  async () => (await import('./commands/proving.js')).setup,
);

perform(
  shared.onDevice(
    define(program, 'check', 'list the rows that a witness fails, without proving', [
      'plonkd check circuit.plka witness.plka',
    ])
      .argument('<circuit>', CIRCUIT)
      .argument('[witness]', WITNESS)
      .addOption(shared.wasm())
      .addOption(shared.r1cs())
      .addOption(shared.sym()),
  ),
  async () => (await import('./commands/proving.js')).check,
);

perform(
  shared.anywhere(
    define(program, 'given', 'list the variables that a partial witness must hold', [
      'plonkd given circuit.plka --json > given.json',
    ]).argument('<circuit>', CIRCUIT),
  ),
  async () => (await import('./commands/proving.js')).given,
);

perform(
  define(program, 'solve', 'make a partial witness whole, with no SRS, key or GPU', [
    'plonkd solve circuit.plka partial.plka -o witness.plka',
  ])
    .argument('<circuit>', "a .plka circuit, or circom's .r1cs, which gets a .wtns file")
    .argument('<partial>', 'a partial witness')
    .addOption(shared.output().makeOptionMandatory())
    .addOption(shared.system())
    .addOption(shared.sym()),
  async () => (await import('./commands/solving.js')).solve,
);

perform(
  define(program, 'verify', 'verify a proof under a key, and with three files that it has the expected signals', [
    'plonkd verify vk.bin proof.bin',
    'plonkd verify vk.bin public.json proof.bin',
  ])
    .usage('[options] <vk> [public.json] <proof>')
    .argument('<vk>', KEY)
    .argument('<proof>', 'a proof: binary, JSON, bincode, CBOR, calldata or an L1 batch proof file')
    .argument('[proof]', "with three files, the proof; the second is then snarkjs's public.json")
    .addOption(shared.keyHash()),
  async () => (await import('./commands/verifying.js')).verify,
);

perform(
  define(program, 'verifier', 'write a Solidity verifier for a key', ['plonkd verifier vk.bin -o Verifier.sol'])
    .argument('<vk>', KEY)
    .addOption(shared.output('Verifier.sol'))
    .option('--name <identifier>', "the contract's name (default: PlonkVerifier, FflonkVerifier or Groth16Verifier)")
    .option('--insecure', 'allow a key that anyone can forge proofs for, as on the development SRS')
    .addOption(shared.keyHash()),
  async () => (await import('./commands/verifying.js')).verifier,
);

perform(
  define(program, 'inspect', 'say what a file is; for a circuit, its rows, gates, memory need and warnings', [
    'plonkd inspect circuit.plka',
    'plonkd inspect proof.bin --json | jq .inputs',
  ])
    .argument('<file>', 'a circuit, witness, assembly, key, proof or SRS')
    .option('--given', "also find a circuit's given variables, which takes seconds for a large one")
    .addOption(shared.system())
    .addOption(shared.calldataKey()),
  async () => (await import('./commands/inspect.js')).inspect,
);

perform(
  define(program, 'convert', 'rewrite a key or a proof; join or split .plka files; make them from circom files', [
    'plonkd convert proof.bin --to calldata -o calldata.json',
    'plonkd convert proof.bin --to public -o public.json',
    'plonkd convert circuit.zkey --to json -o verification_key.json',
    'plonkd convert proof.json public.json --to calldata -o calldata.json',
    'plonkd convert circuit.plka witness.plka --to partial -o partial.plka',
    'plonkd convert assembly.plka --to witness -o witness.plka',
    'plonkd convert circuit.r1cs witness.wtns --to assembly -o assembly.plka',
  ])
    .argument('<file>', 'a key, a proof, a circuit or an assembly')
    .argument('[witness]', `${WITNESS}; after snarkjs's proof.json, its public.json`)
    .addOption(
      new Option(
        '--to <form>',
        "a form of a key or a proof, a kind of .plka file, or snarkjs's public.json or proof.json",
      )
        .choices(['binary', 'json', 'calldata', 'circuit', 'witness', 'assembly', 'partial', 'public', 'snarkjs'])
        .makeOptionMandatory(),
    )
    .addOption(shared.output().makeOptionMandatory())
    .addOption(shared.calldataKey())
    .addOption(shared.force())
    .addOption(shared.wasm())
    .addOption(shared.system()),
  async () => (await import('./commands/convert.js')).convert,
);

const srsCommands = program.command('srs').description('fetch Ignition ahead of time, or check or trim an SRS file');

perform(
  define(srsCommands, 'fetch', "download and check Ignition's points into PLONKD_SRS_DIR, for use with no network", [
    'plonkd srs fetch --log-n 20',
    'PLONKD_SRS_DIR=/srv/srs plonkd srs fetch --log-n 20 --system fflonk',
  ])
    .addOption(shared.logN('fetch what circuits of 2^k rows use').makeOptionMandatory())
    .addOption(shared.system('the system that --log-n is for (default: plonk)')),
  async () => (await import('./commands/srs.js')).fetchPoints,
);

perform(
  define(srsCommands, 'check', 'check that the points are on the curve and are consecutive powers', [
    'plonkd srs check setup.key',
  ])
    .argument('<file>', SRS)
    .addOption(shared.logN('check only what circuits of 2^k rows use (default: all that any circuit can)'))
    .addOption(shared.system('the system that --log-n is for (default: plonk)'))
    .addOption(shared.backend()),
  async () => (await import('./commands/srs.js')).check,
);

perform(
  define(srsCommands, 'trim', "write an SRS's first points as a .key file, which gives the same keys and proofs", [
    'plonkd srs trim ceremony.ptau --log-n 20 -o setup-20.key',
    'plonkd srs trim setup_compact.key --log-n 20 --system fflonk -o fflonk-20.key',
  ])
    .argument('<file>', SRS)
    .addOption(shared.logN('keep what circuits of 2^k rows use').makeOptionMandatory())
    .addOption(
      shared.system('plonk keeps 2^k points, and 9 for blinding if there are; fflonk keeps 9·2^k (default: plonk)'),
    )
    .requiredOption('-o, --output <file>', 'where to write'),
  async () => (await import('./commands/srs.js')).trim,
);

perform(
  define(program, 'doctor', 'check the settings, compilers, driver and cards, and prove a small circuit', [
    'plonkd doctor',
    'plonkd doctor --backend cuda --srs setup.key',
  ])
    .addOption(shared.srs())
    .addOption(shared.backend()),
  async () => (await import('./commands/doctor.js')).doctor,
);

await program.parseAsync();
