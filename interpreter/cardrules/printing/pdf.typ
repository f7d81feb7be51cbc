// Sets what `pdf.py` has written into `book.json`. Every text there is data, and never markup.
#let book = json("book.json")
#let tenths(length) = length * 0.1mm
#let (navy, gold) = (rgb("#193d73"), rgb("#f2c14e"))
#let sans = ("Arial", "Helvetica", "Liberation Sans", "DejaVu Sans", "Noto Sans")
#let drawing(name, ..size) = image(name + ".svg", ..size)

#set document(title: book.title)
#set text(font: ("Libertinus Serif", ..sans), fill: rgb("#20222b"), lang: book.language)
#set page(width: tenths(book.page.at(0)), height: tenths(book.page.at(1)))

#for sheet in book.sheets {
  let (width, height) = book.cell.map(tenths)
  // Where a page is one card, the PDF tells the shop where to cut.
  let bleed = tenths(book.trim)
  let size = (width: tenths(book.page.at(0)) - 2 * bleed, height: tenths(book.page.at(1)) - 2 * bleed)
  page(margin: 0mm, bleed: bleed, ..size, {
    for (name, x, y) in sheet.cards {
      let card = drawing(name, width: width, height: height, fit: "stretch")
      place(dx: tenths(x) - bleed, dy: tenths(y) - bleed, card)
    }
    if sheet.marks != none { place(drawing(sheet.marks, width: 100%, height: 100%)) }
  })
}

#let entry((term, words, code, value)) = if value != "" {
  let row = grid(columns: (1fr, auto), gutter: 3mm, words, text(font: sans, size: 0.85em, strong(value)))
  block(breakable: false, spacing: 1.4mm, inset: (bottom: 1.4mm), stroke: (bottom: 0.2mm + rgb("#dde")), text(0.92em, row))
} else {
  par({
    if term != "" { text(navy, strong(term)) + " " }
    words
  })
  if code != "" { raw(code, block: true) }
}

#let banner(rules) = {
  let ink = if book.ink_saving { navy } else { white }
  let look = if book.ink_saving { (stroke: 0.4mm + navy) } else { (fill: navy) }
  let cards = rules.hand.enumerate().map(((place, name)) => {
    let card = box(stroke: 0.2mm + rgb("#aab"), radius: 1.2mm, clip: true, drawing(name, height: 27mm))
    rotate((place - 1) * 9deg, card)
  })
  set text(font: sans, fill: ink)
  block(width: 100%, radius: 4mm, inset: (x: 8mm, y: 4mm), ..look, grid(
    columns: (1fr, auto),
    align: horizon,
    stack(spacing: 4mm, text(26pt, strong(rules.title)), rules.facts),
    stack(dir: ltr, spacing: -5mm, ..cards),
  ))
}

#if book.rules != none {
  let rules = book.rules
  set page(margin: 15mm)
  set columns(gutter: 9mm)
  set text(if rules.is_long { 10pt } else { 11.5pt })
  set par(leading: 0.55em, spacing: 0.9em)
  show heading: it => block(
    width: 100%, above: 5mm, below: 2.5mm, sticky: true, inset: (bottom: 1.6mm), stroke: (bottom: 0.5mm + gold),
    text(font: sans, size: 12pt, fill: navy, it.body),
  )
  banner(rules)
  for words in rules.paragraphs { par(text(1.12em, words)) }
  v(2mm)
  let body = for (title, entries) in rules.sections {
    heading(title)
    entries.map(entry).join()
  }
  // Typst fills the first column first. Rules that fit on this page get two of much the same height.
  context {
    let half = measure(body, width: (page.width - 39mm) / 2).height / 2 + 14mm
    let fits = half < page.height - 20mm - here().position().y
    block(height: if fits { half } else { auto }, breakable: not fits, columns(2, body))
  }
}
