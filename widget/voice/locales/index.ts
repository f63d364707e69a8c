import { ar } from "./ar.ts";
import { de } from "./de.ts";
import { en, type VoiceWords } from "./en.ts";
import { es } from "./es.ts";
import { fr } from "./fr.ts";
import { he } from "./he.ts";
import { hi } from "./hi.ts";
import { it } from "./it.ts";
import { ja } from "./ja.ts";
import { ko } from "./ko.ts";
import { nl } from "./nl.ts";
import { pt } from "./pt.ts";
import { ru } from "./ru.ts";
import { zh } from "./zh.ts";

const VOICE_LOCALES: Record<string, VoiceWords> = {
  ar,
  de,
  en,
  es,
  fr,
  he,
  hi,
  it,
  ja,
  ko,
  nl,
  pt,
  ru,
  zh,
};

export const voiceWords = (lang: string) => VOICE_LOCALES[lang] ?? en;
