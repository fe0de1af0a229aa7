/**
 * What a runtime's config says about the boot. Each runtime adds its own fields to this interface, in its settings.ts.
 * Machines report these settings, so nothing else from a config belongs here.
 */
export interface BootSettings {
  readonly fileLimit?: number;
  readonly totalLimit?: number;
}
