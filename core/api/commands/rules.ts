import { z } from 'zod';
import { standingRuleSchema } from '../../../shared/sync/fleet/standing-rule.ts';
import { addRule, declineRule, findRule, listPossibleRules } from '../../fleet/rules/edit.ts';
import { listConfiguredRules, listOffers, listRules } from '../../fleet/rules/list.ts';
import { fleetEdit, fleetQuery } from './fleet-command.ts';

const agent = z.string();
const id = z.string();

export const ruleCommands = {
  'rules.list': fleetQuery({}, async (fleet) => ({
    rules: await listRules(fleet),
    offers: await listOffers(fleet),
    declined: listConfiguredRules(fleet.config, 'declinedRules'),
  })),

  'rules.offers': fleetQuery({}, async (fleet) => ({ offers: await listOffers(fleet) })),

  'rules.possible': fleetQuery({ agent }, async (fleet, input) => ({
    rules: await listPossibleRules(fleet, input.agent),
  })),

  /** `rule` is the id of an offer or of a declined rule, or else the rule itself. */
  'rules.add': fleetEdit(
    { rule: z.union([id, z.object({ agent, ...standingRuleSchema.shape })]) },
    async (fleet, { rule }) => ({
      rule: await addRule(fleet, typeof rule === 'string' ? await findRule(fleet, rule) : rule),
    }),
  ),

  /** Also declines an offer. */
  'rules.revoke': fleetEdit({ id }, async (fleet, input) => ({ rule: await declineRule(fleet, input.id) })),
};
