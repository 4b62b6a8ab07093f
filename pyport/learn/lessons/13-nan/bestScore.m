function best = bestScore(scores)
best = max(scores);
end
