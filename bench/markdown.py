"""Formats the saved measurements as the Markdown tables of docs/performance.md."""
from results import Timing, format_number


def format_table(header, rows):
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows]) if rows else ""


def collect_comparisons(records):
    """Returns {label of the model and data: {program name: (timing, differences)}}."""
    comparisons = {}
    for record in records.values():
        for entry in record["comparisons"]:
            timing = Timing(**entry["timing"])
            comparisons.setdefault(entry["label"], {})[timing.name] = timing, entry["differences"]
    return comparisons


def format_speed_table(comparisons):
    names = ["keymix", "plain NumPyro", "tuned NumPyro", "tuned Stan"]
    rows = []
    for label, programs in comparisons.items():
        timings = {name: timing for name, (timing, _) in programs.items()}
        cells = [f"{format_number(timings[name].ess_per_second)} in {format_number(timings[name].seconds)} s"
                 + " (not converged)" * (timings[name].max_rhat > 1.05) if name in timings else "" for name in names]
        keymix_rate = timings["keymix"].ess_per_second
        peer_rates = {name: timings[name].ess_per_second for name in names[1:] if name in timings}
        rows.append([label, *cells, format_number(keymix_rate / peer_rates[names[1]]) if names[1] in peer_rates else "",
                     format_number(keymix_rate / max(peer_rates.values())) if peer_rates else ""])
    return format_table(
        ["Model and data", "keymix, ESS/s", *names[1:], "Ratio to plain NumPyro", "Ratio to the fastest peer"], rows)


def format_agreement_table(comparisons):
    return format_table(
        ["Model and data", "Peer", "Sampling time", "Minimum ESS", "Maximum R-hat", "Divergences", "Means differ by",
         "SDs differ by"],
        [[label, name, f"{format_number(timing.sampling_seconds)} s", f"{timing.min_ess:,.0f}", f"{timing.max_rhat:.3f}",
          str(timing.divergence_count), f"{differences['mean']:.2f} SD",
          f"{differences['sd']:.0%}" if "sd" in differences else ""]
         for label, programs in comparisons.items() for name, (timing, differences) in programs.items() if differences])


def format_measurement_table(records):
    return format_table(["Case", "Measurement", "Result"],
                        [[f"`{name}`", entry["label"], f"{format_number(entry['value'])} {entry['unit']}".rstrip()]
                         for name, record in records.items() for entry in record["measurements"]])


def format_report(records):
    comparisons = collect_comparisons(records)
    outputs = [f"{label}:\n\n" + (text if text.startswith("|") else f"```text\n{text.rstrip()}\n```\n")
               for record in records.values() for label, text in record["outputs"].items()]
    notes = [f"`{name}` {note}.\n" for name, record in records.items()
             for note, applies in [("was a smoke test, whose timings are not meaningful", record["quick"]),
                                   ("FAILED, in whole or in part", record["failures"]),
                                   ("was interrupted", record["seconds"] is None)] if applies]
    return "\n".join(filter(None, [format_speed_table(comparisons), format_agreement_table(comparisons),
                                   format_measurement_table(records), *outputs, "".join(notes)]))
