// Prints the README's chart, as SVG: plonkd's proving times from results files, beside those of peers.ts.
import { COMPARISONS, type Comparison } from './peers.js';
import { readResults, type Result } from './results.js';

const [WIDTH, MARGIN, HEADING, LINE, BAR_HEIGHT, GAP] = [760, 16, 44, 22, 16, 14];
const [BARS_START, LONGEST_BAR] = [320, 350];

// The chart paints its own background, because a page's theme need not be the one that the browser reports.
const STYLE = `
  text { font: 13px system-ui, sans-serif; fill: #1f2328 }
  .strong { font-weight: 600 } .name { text-anchor: end }
  .page { fill: #fff } .ours { fill: #0969da } .peer { fill: #afb8c1 }
  @media (prefers-color-scheme: dark) {
    text { fill: #e6edf3 } .page { fill: #0d1117 } .ours { fill: #4493f8 } .peer { fill: #59636e }
  }
`;

function provingTime(results: readonly Result[], { workload, card }: Comparison): number {
  const result = results.findLast(
    ({ conditions: run }) => run.workload === workload && run.card.includes(card) && !run.memoryCap && !run.cold,
  );
  if (!result) throw new Error(`The results have no run of ${workload} on a whole ${card}, without --cold`);
  return result.medians['prove'];
}

const escaped = (words: string): string => words.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);
const milliseconds = (ms: number): string => `${Math.round(ms).toLocaleString('en-US')} ms`;
const text = (x: number, top: number, words: string, style = ''): string =>
  `<text x="${x}" y="${top + BAR_HEIGHT - 3}" class="${style}">${escaped(words)}</text>`;

/** The bars of one comparison share a scale, on which the slowest prover fills the width. */
function draw({ title, card, peersCard, peers }: Comparison, ours: number, top: number): string[] {
  const times = Object.entries({ plonkd: ours, ...peers });
  const slowest = Math.max(...times.map(([, ms]) => ms));
  const bars = times.flatMap(([name, ms], i) => {
    const [y, width] = [top + i * LINE, Math.max(1, Math.round((LONGEST_BAR * ms) / slowest))];
    const [fill, weight] = i === 0 ? ['ours', 'strong'] : ['peer', ''];
    return [
      text(BARS_START - 8, y, name, `name ${weight}`.trim()),
      `<rect x="${BARS_START}" y="${y}" width="${width}" height="${BAR_HEIGHT}" rx="2" class="${fill}"/>`,
      text(BARS_START + width + 6, y, milliseconds(ms), weight),
    ];
  });
  const cards = peersCard ? [`on an ${card},`, `the peers on an ${peersCard}`] : [`on an ${card}`];
  const notes = cards.map((words, i) => text(MARGIN, top + (i + 1) * LINE, words));
  return [text(MARGIN, top, title, 'strong'), ...notes, ...bars];
}

function chart(results: readonly Result[]): string {
  const heading = 'Proving time on one GPU. Shorter is faster, and each group has its own scale.';
  const shapes = [text(MARGIN, MARGIN - 4, heading)];
  let top = HEADING;
  for (const comparison of COMPARISONS) {
    shapes.push(...draw(comparison, provingTime(results, comparison), top));
    top += LINE * (1 + Object.keys(comparison.peers).length) + GAP;
  }
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${top}" viewBox="0 0 ${WIDTH} ${top}">`,
    `<title>${heading}</title>`,
    `<style>${STYLE}</style>`,
    `<rect width="${WIDTH}" height="${top}" rx="6" class="page"/>`,
    ...shapes,
    '</svg>',
  ].join('\n');
}

if (process.argv.length < 3) throw new Error('Usage: node dist/bench/chart.js RESULTS.json... > CHART.svg');
console.log(chart(process.argv.slice(2).flatMap(readResults)));
