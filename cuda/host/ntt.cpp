#include "ops/poly/ntt.hpp"

namespace plonkd {
namespace {

// Levels whose blocks are no longer than this run block by block, within one core's cache.
constexpr u32 CACHED_LEVELS = 12;

template <bool INVERSE>
void transformIn(Launcher& run, Fr* data, NttShape shape, const Twiddle* tables) {
  u32 levels = shape.upperLevels + shape.lowerLevels;
  u32 blockLevels = lesser(levels, CACHED_LEVELS), wideLevels = levels - blockLevels;
  u32 blockSize = 1u << blockLevels;

  // A task is the same range of butterflies at every level.
  auto runLevel = [=](u32 level, u32 task) {
    bool lower = level >= shape.upperLevels;
    u32 gapBits = levels - 1 - level, blocks = 1u << (lower ? level - shape.upperLevels : level);
    const Twiddle* twiddles = tables + (lower ? shape.lowerTable() : shape.upperTable()) + blocks;
    for (u32 i = task * blockSize / 2; i < (task + 1) * blockSize / 2; i++) {
      u32 low = i + (i >> gapBits << gapBits), block = (i >> gapBits) & (blocks - 1);
      butterfly<INVERSE>(data[low], data[low + (1u << gapBits)], twiddles[block], lower && block == 0);
    }
  };
  auto runLevels = [=](u32 from, u32 to, u32 task) {
    for (u32 i = from; i < to; i++) runLevel(INVERSE ? from + to - 1 - i : i, task);
  };
  auto runBlock = [=](u64 task) {
    if (INVERSE) runLevels(shape.upperLevels, levels, task);
    else runLevels(wideLevels, shape.upperLevels, task);
    for (u32 i = task * blockSize; i < (task + 1) * blockSize; i++) data[i] = shape.twist(tables, i, data[i]);
    if (INVERSE) runLevels(wideLevels, shape.upperLevels, task);
    else runLevels(shape.upperLevels, levels, task);
  };

  if (INVERSE) run.forEachTask(1u << wideLevels, runBlock);
  for (u32 i = 0; i < wideLevels; i++) {
    run.forEachTask(1u << wideLevels, [=](u64 task) { runLevel(INVERSE ? wideLevels - 1 - i : i, task); });
  }
  if (!INVERSE) run.forEachTask(1u << wideLevels, runBlock);
}

}  // namespace

NttShape nttShape(const Launcher&, u32 logSize) { return NttShape(logSize); }
u64 nttTableBytes(u32 logSize) { return NttShape(logSize).entries() * sizeof(Twiddle); }
void finishTables(Launcher&, Twiddle*, NttShape) {}

void transform(Launcher& run, Fr* out, const Fr* source, NttShape shape, const Twiddle* tables, bool inverse) {
  if (out != source) run.forEach(u64(1) << (shape.upperLevels + shape.lowerLevels), [=](u32 i) { out[i] = source[i]; });
  if (inverse) transformIn<true>(run, out, shape, tables);
  else transformIn<false>(run, out, shape, tables);
}

void interpolate(Launcher& run, Fr* out, const Fr* rows, NttShape shape, const Twiddle* tables) {
  reverseAndInterpolate(run, out, rows, shape, tables);
}

}  // namespace plonkd
