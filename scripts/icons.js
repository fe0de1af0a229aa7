// Makes electron/icons/ from renderer/ui/icon.svg. Both icon formats are a short index in front of PNG files.
import fs from 'node:fs';
import path from 'node:path';
import { chromium } from '@playwright/test';
import { findChromium } from './chromium.js';
import { ROOT } from './tools.js';

const ICO_SIZES = [16, 24, 32, 48, 64, 256];
const ICNS_SIZES = { ic11: 32, ic12: 64, ic07: 128, ic08: 256, ic13: 256, ic09: 512, ic14: 512, ic10: 1024 };
/** Icons in the Dock have this margin on each side. */
const MAC_MARGIN = 0.1;

const svg = fs.readFileSync(path.join(ROOT, 'renderer', 'ui', 'icon.svg'), 'utf8');
const browser = await chromium.launch({ executablePath: findChromium() });
const page = await browser.newPage();

/** @param {number} size */
async function renderPng(size, margin = 0) {
  await page.setViewportSize({ width: size, height: size });
  await page.setContent(`<style>body{margin:${Math.round(size * margin)}px}svg{display:block}</style>${svg}`);
  return page.screenshot({ omitBackground: true });
}

async function buildIco() {
  const index = Buffer.alloc(6 + 16 * ICO_SIZES.length);
  index.writeUInt16LE(1, 2);
  index.writeUInt16LE(ICO_SIZES.length, 4);
  /** @type {Buffer[]} */
  const parts = [index];
  for (const [number, size] of ICO_SIZES.entries()) {
    const [png, entry] = [await renderPng(size), index.subarray(6 + 16 * number)];
    // Width and height are one byte each, where 0 stands for 256. Then one plane of 32 bits.
    entry.fill(size % 256, 0, 2);
    entry.writeUInt16LE(1, 4);
    entry.writeUInt16LE(32, 6);
    entry.writeUInt32LE(png.length, 8);
    entry.writeUInt32LE(Buffer.concat(parts).length, 12);
    parts.push(png);
  }
  return Buffer.concat(parts);
}

/**
 * @param {string} type
 * @param {Buffer} content
 */
function buildIcnsChunk(type, content) {
  const head = Buffer.alloc(8, type);
  head.writeUInt32BE(head.length + content.length, 4);
  return Buffer.concat([head, content]);
}

async function buildIcns() {
  const chunks = [];
  for (const [type, size] of Object.entries(ICNS_SIZES))
    chunks.push(buildIcnsChunk(type, await renderPng(size, MAC_MARGIN)));
  return buildIcnsChunk('icns', Buffer.concat(chunks));
}

const folder = path.join(ROOT, 'electron', 'icons');
fs.mkdirSync(folder, { recursive: true });
for (const [type, data] of Object.entries({
  png: await renderPng(512),
  ico: await buildIco(),
  icns: await buildIcns(),
}))
  fs.writeFileSync(path.join(folder, `icon.${type}`), data);
await browser.close();
