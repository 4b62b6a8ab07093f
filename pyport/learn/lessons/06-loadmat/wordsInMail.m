function count = wordsInMail(file, k)
data = load(file);
x = data.Xtest(k, :);
count = x * x';
end
