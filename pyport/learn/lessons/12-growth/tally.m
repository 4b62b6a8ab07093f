function counts = tally(ids)
counts = [];
for id = ids
    counts(id) = sum(ids == id);
end
end
