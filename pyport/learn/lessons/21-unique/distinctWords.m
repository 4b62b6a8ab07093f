function words = distinctWords(words)
words = unique(words);
end
