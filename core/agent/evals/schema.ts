import { getErrorMessage, StewardError } from '../../../shared/base/errors.ts';
import { splitBom } from '../../../shared/base/text/lines.ts';
import { tryOrUndefined } from '../../platform/disk/errors.ts';

/** Returns a function that says why a text does not match the schema. Throws if the schema is invalid. */
export async function compileJsonSchema(
  schema: Readonly<Record<string, unknown>>,
): Promise<(text: string) => string | undefined> {
  const Validator = /2020|2019/.test(String(schema.$schema))
    ? (await import('ajv/dist/2020.js')).Ajv2020
    : (await import('ajv')).Ajv;
  const ajv = new Validator({ validateFormats: false, strictTypes: false, strictTuples: false, logger: false });
  try {
    const validate = ajv.compile({ ...schema, $schema: undefined, $async: undefined });
    return (text) => {
      const value = tryOrUndefined((): unknown => JSON.parse(splitBom(text)[1]));
      if (value === undefined) return 'Its output is not JSON.';
      return validate(value)
        ? undefined
        : `Its output does not match the schema: ${ajv.errorsText(validate.errors, { dataVar: 'output' })}.`;
    };
  } catch (error) {
    throw new StewardError('invalid', `Its JSON schema cannot be used: ${getErrorMessage(error)}.`, 'Fix the schema.');
  }
}
