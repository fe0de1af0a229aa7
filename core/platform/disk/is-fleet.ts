import fs from 'node:fs';
import path from 'node:path';
import { CONFIG_FILE } from '../../../shared/base/paths/fleet-layout.ts';

export const isFleet = (folder: string): boolean => fs.existsSync(path.join(folder, CONFIG_FILE));
