import t from 'tap';
import { HostBuffer } from '../../dist/gpu/host-buffer.js';
import { MemoryManager } from '../../dist/gpu/memory-manager.js';
import { PAGE_BYTES } from '../../dist/gpu/page-pool.js';
import { Scope } from '../../dist/util/scope.js';
import { AccessLog } from '../../dist/gpu/stream.js';
import { Kit, needsGpu, openContext } from '../support/operation-kit.js';

const same = (one, other) => Buffer.compare(one, other) === 0;

async function open(t, backend, poolBytes) {
  const context = await openContext(backend, poolBytes);
  t.teardown(() => context.close());
  return { context, kit: new Kit(context, t.name) };
}

for (const [backend, options] of Object.entries({ cpu: {}, cuda: needsGpu })) {
  t.test(`copies on ${backend} order themselves, across pages, ranges and contexts`, options, async (t) => {
    const [{ context, kit }, { context: other }] = [await open(t, backend, 2 ** 26), await open(t, backend, 2 ** 26)];
    const bytes = kit.bytes(PAGE_BYTES + 5000);
    const host = new HostBuffer(context.pages);
    for (const [from, to] of [
      [0, 1],
      [1, 5000],
      [5000, 100_000],
      [100_000, bytes.length],
    ])
      await host.append(bytes.subarray(from, to));

    const here = context.allocate(bytes.length, 1).uploadFrom(host);
    await host.zero();
    const there = other.allocate(bytes.length - 3, 1).copyFrom(here.range(3));
    here.fill(9).free();
    there.downloadTo(host, 2);
    t.ok(same(await host.toBytes(), Buffer.concat([Buffer.alloc(2), bytes.subarray(3), Buffer.alloc(1)])));

    t.throws(() => there.range(1, there.length), RangeError);
    t.throws(() => there.uploadFrom(host, 4), RangeError);
    t.throws(() => here.fill(0), /after it was freed/);
    host.free();
    t.equal(context.pages.takenBytes, 0);
  });

  t.test(`a host buffer on ${backend} that is freed pins no more of its pages`, options, async (t) => {
    const { context } = await open(t, backend, 2 ** 18);
    const host = new HostBuffer(context.pages, 8 * PAGE_BYTES);
    const opened = host.pages.map((page) => t.capture(page, 'ready', page.ready.bind(page)));
    const pinning = host.pin();
    host.free();
    await pinning;
    const counts = opened.map((calls) => calls().length);
    t.same(counts, [1, 1, 1, 0, 0, 0, 0, 0], 'the pool may have destroyed the others');
  });

  t.test(`a host buffer on ${backend} that knows its length pins a few pages ahead`, options, async (t) => {
    const { context, kit } = await open(t, backend, 2 ** 18);
    const piece = Buffer.alloc(PAGE_BYTES - 7, kit.bytes(4099));
    const host = new HostBuffer(context.pages);
    for (let i = 0; i < 3; i++) await host.append(piece, 3 * piece.length);
    t.equal(host.pages.length, 3);
    t.ok(same(await host.toBytes(), Buffer.concat([piece, piece, piece])));

    // A damaged file may declare any length, and end while pages are being pinned.
    await host.append(piece, 2 ** 40);
    t.equal(host.pages.length, 4 + 6);
    host.free();
    t.equal(context.pages.takenBytes, 0);
  });

  t.test(`a host buffer on ${backend} takes many pieces at once, across a page's end`, options, async (t) => {
    const { context, kit } = await open(t, backend, 2 ** 18);
    const batches = [[PAGE_BYTES - 2 ** 20], [0, 1, 70_001, 0, 2 ** 21, 5, 65_536], [3, 0, 4]].map((lengths) =>
      lengths.map(kit.bytes),
    );
    const host = new HostBuffer(context.pages);
    for (const pieces of batches) await host.append(pieces);
    t.ok(same(await host.toBytes(), Buffer.concat(batches.flat())));
    host.free();
  });

  t.test(`the pool on ${backend} fits whatever fits by its sum, and keeps what it moves`, options, async (t) => {
    const capacity = 2 ** 18;
    const { context, kit } = await open(t, backend, capacity);
    const live = [];
    let damaged = 0;
    for (let step = 0; step < 400; step++) {
      const bytes = kit.bytes(256 * (1 + kit.below(step % 5 ? 20 : 400)));
      while (live.reduce((sum, entry) => sum + entry.bytes.length, bytes.length) > capacity) {
        const [{ buffer, bytes: expected }] = live.splice(kit.below(live.length), 1);
        if (!same(await buffer.read(), expected)) damaged++;
        buffer.free();
      }
      live.push({ bytes, buffer: context.allocate(bytes.length, 1).write(bytes) });
    }
    t.equal(damaged, 0);
    t.ok(context.usage().moved > capacity, 'gaps were closed');
    context.allocate(capacity, 1).free();
    await t.rejects(context.synchronize(), { code: 'out-of-memory' });
    await context.recover();
    t.ok(same(await live[0].buffer.read(), live[0].bytes));
  });
}

t.test('a read waits for the last write, and a write for the reads of every stream since', async (t) => {
  const [log, [one, other]] = [new AccessLog(), [{ id: 1 }, { id: 2 }]];
  const [write, ...reads] = [one, one, other, one].map((stream, ticket) => ({ stream, ticket }));
  log.noteWrite(write);
  for (const read of reads) log.noteRead(read);
  t.same([log.beforeRead(), log.beforeWrite()], [[write], [write, reads[2], reads[1]]]);
  log.noteWrite(reads[1]);
  t.same(log.beforeWrite(), [reads[1]]);
});

t.test(
  "the manager drops others' slots, then its own cached ones, then spills, and never takes what is held",
  async (t) => {
    const { context } = await open(t, 'cpu', 3 * 256);
    const [memory, lifetime] = [new MemoryManager(context), new Scope()];
    const briefly = (work) => {
      const scope = new Scope();
      work(scope);
      scope[Symbol.dispose]();
    };
    const ids = [
      { owner: 'mine', name: 'q', form: 'coset' },
      { owner: 'other', name: 'q', form: 'bases' },
    ];
    const live = memory.create(lifetime, 256, 1);
    memory.workFor(['mine']);
    briefly((scope) => memory.hold(scope, live, 'write').fill(7));
    for (const id of ids) briefly((scope) => memory.cached(scope, id, 256, 1, (buffer) => buffer.fill(1)));

    briefly((scope) => {
      for (const expected of [
        [true, false, true],
        [false, false, true],
        [false, false, false],
      ]) {
        memory.temporary(scope, 256, 1).fill(0);
        t.same([...ids.map((id) => memory.find(id)), live.buffer].map(Boolean), expected);
      }
      t.throws(() => memory.temporary(scope, 1, 1), { code: 'out-of-memory' });
    });
    t.ok(same(await memory.hold(lifetime, live, 'read').read(), Buffer.alloc(256, 7)));
    lifetime[Symbol.dispose]();
    t.same([memory.used, context.pages.takenBytes], [0, 0]);
  },
);
