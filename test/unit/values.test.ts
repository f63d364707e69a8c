import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { readValue } from "../../shared/values/index.ts";

const number = { type: "number" };
const boolean = { type: "boolean" };
const [email, phone, date, url, digits] = ["email", "phone", "date", "url", "digits"].map((format) => ({
  type: "text",
  format,
}));
const size = { type: "text", options: ["Small", "Large, tall"] };
const list = { type: "list" };

describe("readValue", () => {
  it.each([
    [number, "1,200", "en", 1200],
    [number, "1,200", "de", 1.2],
    [number, "1.200", "pt-BR", 1200],
    [number, "1.200", "en", 1.2],
    [number, "1.200,50", "de", 1200.5],
    [number, "1.200,50", "en", 1200.5],
    [number, "1 200,5", "fr", 1200.5],
    [number, "0,125", "en", 0.125],
    [number, "1’200.50", "de-CH", 1200.5],
    [number, "12,34,567", "en-IN", 1234567],
    [number, "１，２００", "ja", 1200],
    [number, "١٬٢٠٠٫٥", "ar", 1200.5],
    [number, "۴۲", "fa", 42],
    [number, "−$5", "en", -5],
    [number, "5 €", "de", 5],
    [number, "- $ 1 200", "en", -1200],
    [number, ".5", "en", 0.5],
    [number, 1.234, "de", 1.234],
    [number, "1,200", "not a tag", 1200],
    [{ ...number, options: [1, 2] }, "2", "en", 2],
    [boolean, "Yes", "en", true],
    [boolean, "No, thanks!", "en", false],
    [boolean, "SÍ", "es", true],
    [boolean, "いいえ", "ja", false],
    [boolean, false, "en", false],
    [digits, "0012 345-678", "en", "0012345678"],
    [digits, "#１２٣", "en", "123"],
    [digits, 1042, "en", "1042"],
    [email, " Ann.O'Neil+x@Example.COM ", "en", "Ann.O'Neil+x@example.com"],
    [email, "ａ＠ｂ．ｊｐ", "ja", "a@b.jp"],
    [phone, "(555) 010-0199", "en", "5550100199"],
    [phone, "\u202a+44 (0)20 7946 0000\u202c", "en", "+442079460000"],
    [url, "example.com/a?b=1", "en", "https://example.com/a?b=1"],
    [url, "http://localhost:3000", "en", "http://localhost:3000"],
    [date, "2027-3-4", "en", "2027-03-04"],
    [date, "2027-03-04T23:00:00-05:00", "en", "2027-03-04"],
    [date, "２０２７年３月４日", "ja", "2027-03-04"],
    [date, "03/04/2027", "en-US", "2027-03-04"],
    [date, "03/04/2027", "en-GB", "2027-04-03"],
    [date, "03.04.2027", "de", "2027-04-03"],
    [date, "25/04/2027", "en", "2027-04-25"],
    [date, "04/04/2027", "en", "2027-04-04"],
    [date, "Thursday, March 4th, 2027", "en", "2027-03-04"],
    [date, "4 Sept 2027", "en", "2027-09-04"],
    [date, "4 de marzo de 2027", "es", "2027-03-04"],
    [date, "4 марта 2027 г.", "ru", "2027-03-04"],
    [date, "1er août 2027", "fr", "2027-08-01"],
    [size, " small ", "en", "Small"],
    [{ type: "text" }, 5, "en", "5"],
    [{ type: "text" }, "", "en", ""],
    [{ type: "text", maxLength: 2 }, "🙂🙂", "en", "🙂🙂"],
    [list, "a, b;c、d,", "en", ["a", "b", "c", "d"]],
    [list, [{ a: 1 }, 2], "en", [{ a: 1 }, 2]],
    [list, [], "en", []],
    [{ ...size, type: "list" }, "large, TALL", "en", ["Large, tall"]],
    [{ ...email, type: "list" }, "a@B.co, c@d.co", "en", ["a@b.co", "c@d.co"]],
    [{ type: "object" }, { a: [1] }, "en", { a: [1] }],
    [{ ...email, required: false }, " ", "en", null],
  ])("reads %j from %j in %s", (spec, raw, language, value) => {
    expect(readValue(spec, raw, language)).toEqual({ ok: true, value });
  });

  it.each([
    [
      number,
      [
        "ten",
        "10²",
        "1,2,3",
        "1.2.3,4",
        "0x10",
        "1e999",
        ".",
        "-",
        "1-2",
        "2 3",
        "5'11",
        "1, 2",
        "1 200 50",
        "20%",
        "9007199254740993",
        true,
        [1],
      ],
      "a number",
    ],
    [{ ...number, min: 1 }, [0], "at least 1"],
    [{ ...number, max: 9 }, ["10"], "at most 9"],
    [boolean, ["maybe", "yes and no", 2], "yes or no"],
    [digits, ["12a", "1.5", -5], "digits only"],
    [{ ...digits, minLength: 4, maxLength: 4 }, ["1 2 3"], "4 digits"],
    [email, ["ann", "a@b", "a b@c.co", "a..b@c.co", "a@b.co,c@d.co"], "email address"],
    [phone, ["12345", "call me"], "phone number"],
    [url, ["javascript:alert(1)", "hello", "a@b.co", "1.5", "ftp://a.example"], "web address"],
    [date, ["03/04/2027", "03.04.2027"], "two ways"],
    [
      date,
      ["2027-02-30", "13/13/2027", "3/4/27", "soon", "not before 4 March 2027", "4 March or April 2027"],
      "enter a date",
    ],
    [size, ["huge"], "Small, Large, tall"],
    [{ type: "text" }, [{}, []], "text"],
    [number, [null, " "], "a value"],
    [email, [""], "email address"],
    [{ ...list, maxLength: 1 }, ["a,b"], "at most 1"],
    [{ type: "object" }, ["{}"], "an object"],
  ])("refuses for %j each of %j", (spec, raws, reason) => {
    for (const raw of raws)
      expect(readValue(spec, raw, "en"), JSON.stringify(raw)).toEqual({
        ok: false,
        reason: expect.stringContaining(reason),
      });
  });

  it("gives the reason in the visitor's language, or else in English", () => {
    expect(readValue({ ...number, min: 3 }, 1, "de-AT").reason).toBe("Die Zahl muss mindestens 3 sein.");
    expect(readValue(number, "x", "sw").reason).toBe("Please enter a number.");
  });

  const specs = [number, boolean, email, phone, date, url, digits, size, list, { ...size, type: "list" }];

  it("accepts its own result unchanged", async () => {
    const typed = fc.oneof(
      fc.jsonValue(),
      fc.string({ unit: fc.constantFrom(..."0123456789.,-/ @a".split("")) }),
    );
    const property = fc.property(
      fc.constantFrom(...specs),
      typed,
      fc.constantFrom("en", "de", "en-US", ""),
      (spec, raw, language) => {
        const reading = readValue(spec, raw, language);
        if (reading.ok) expect(readValue(spec, reading.value, "fr")).toEqual(reading);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 2_000 });
  });

  it("reads back numbers and dates as each region writes them", async () => {
    const regions = fc.constantFrom(
      "en-US",
      "en-GB",
      "en-IN",
      "de-DE",
      "de-CH",
      "fr-FR",
      "es-ES",
      "pt-BR",
      "ru-RU",
      "ar-EG",
      "hi-IN",
      "ja-JP",
      "ko-KR",
      "pl-PL",
    );
    const property = fc.property(
      regions,
      fc.integer(),
      fc.nat(30_000),
      fc.constantFrom("numeric", "long"),
      (region, thousandths, days, month) => {
        expect(readValue(number, (thousandths / 1000).toLocaleString(region), region).value).toBe(
          thousandths / 1000,
        );
        const day = new Date(days * 86_400_000);
        const written = day.toLocaleDateString(region, {
          timeZone: "UTC",
          year: "numeric",
          month,
          day: "numeric",
        });
        expect(readValue(date, written, region).value, written).toBe(day.toISOString().slice(0, 10));
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it("gets through long, repetitive input", () => {
    for (const spec of specs.slice(0, -2)) {
      for (const unit of ["1 ", "a.", "-", "٣", "a@"])
        expect(readValue(spec, `${unit.repeat(100_000)}\n<x`, "en").ok).toBe(false);
    }
  });
});
