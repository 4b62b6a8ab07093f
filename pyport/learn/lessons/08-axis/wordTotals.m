function totals = wordTotals(counts)
totals = sum(counts);
end
